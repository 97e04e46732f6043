# 16 km of hills, which are baked region by region. Try --max-error 0.25, or --region 8,8.
version: 1
terrain:
  bounds: [-8192, -8192, 8192, 8192]
  range: [-300, 700]
  sea_level: -40
  materials: [grass, rock, beach, road]
  edits:
    - noise: {id: land, amplitude: 160, wavelength: 3000, octaves: 7, gain: 0.46, seed: 4}
    - circle: {id: peak, at: [300, 200], radius: 60, height: 330, skirt: 700, curve: tip, mode: add, outline_noise: {amplitude: 120, wavelength: 400}}
    - thermal: {iterations: 20}
    - paint: {material: beach, filter: {height: [-999, -37], height_fade: 2}}
    - paint: {material: rock, filter: {slope: [30, 90], slope_fade: 5}}
    - road: {id: highway, path: [[-8000, -7000], [-2000, -500], [500, 800], [8000, 7500]], width: 10, skirt: 25, material: road}
buildings:
  - {id: inn, at: [520, 850], style: timber, storeys: 2, plan: "###\n###"}
scatter:
  - {id: pines, model: pine, density: 0.001, slope: [0, 25], height: [-30, 200], scale: [1.5, 2.5]}
objects:
  - {id: spawn, at: [500, 800]}
navigation: {start: spawn, bounds: [384, 704, 640, 960]}
