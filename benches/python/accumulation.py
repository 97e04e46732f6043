"""Routes 32-bit heights, 1 m apart, with landlab. Writes each sample's flow, and then its water's depth."""

import sys

import numpy as np
from landlab import RasterModelGrid
from landlab.components import FlowAccumulator

width, depth = map(int, sys.argv[1:3])
grid = RasterModelGrid((depth, width))
heights = np.frombuffer(sys.stdin.buffer.read(), "<f4").astype("f8")
grid.add_field("topographic__elevation", heights, at="node")
FlowAccumulator(grid, flow_director="D8", depression_finder="DepressionFinderAndRouter").run_one_step()
maps = [grid.at_node[name] for name in ("drainage_area", "depression__depth")]
sys.stdout.buffer.write(np.concatenate(maps).astype("<f4").tobytes())
