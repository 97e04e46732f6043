"""Erodes a square of 32-bit heights with fastscapelib. Writes the seconds taken, and then the heights."""

import sys
import time

import fastscapelib as fs
import numpy as np

side, steps = map(int, sys.argv[1:3])
rate, exponent = map(float, sys.argv[3:5])
heights = np.frombuffer(sys.stdin.buffer.read(), "<f4").reshape(side, side).astype("f8")

grid = fs.RasterGrid([side, side], [1.0, 1.0], fs.NodeStatus.FIXED_VALUE)
graph = fs.FlowGraph(grid, [fs.SingleFlowRouter(), fs.MSTSinkResolver()])
eroder = fs.SPLEroder(graph, rate, exponent, 1.0)
areas = np.empty_like(heights)
# This fills the grid's cache of neighbours, and makes the graph's buffers.
graph.update_routes(heights)

start = time.perf_counter()
for _ in range(steps):
    levels = graph.update_routes(heights)
    graph.accumulate(areas, 1.0)
    # As in ours, streams cut down to a lake's level, and its bed stays.
    np.minimum(heights, levels - eroder.erode(levels, areas, 1.0), out=heights)
seconds = time.perf_counter() - start
sys.stdout.buffer.write(np.append(seconds, heights).astype("<f4").tobytes())
