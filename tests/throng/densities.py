"""Prints PedPy's Voronoi density of each person in some frames of a trajectory file: densities.py FILE WKT FRAME..."""

import json
import pathlib
import sys

import pedpy

path, walls, *frames = sys.argv[1:]
whole = pedpy.load_trajectory(trajectory_file=pathlib.Path(path))
rows = whole.data[whole.data.frame.isin([int(frame) for frame in frames])]
cells = pedpy.compute_individual_voronoi_polygons(
    traj_data=pedpy.TrajectoryData(data=rows[["id", "frame", "x", "y"]], frame_rate=whole.frame_rate),
    walkable_area=pedpy.WalkableArea(walls),
    cut_off=pedpy.Cutoff(radius=1.0, quad_segments=3),
)
print(json.dumps({f"{cell.frame} {cell.id}": cell.density for cell in cells.itertuples()}))
