"""Reads a file of labels with COCO's own tools. Prints each annotation's pixels, row after row, and how the labels score against themselves."""

import contextlib
import json
import sys

import numpy as np
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

with contextlib.redirect_stdout(sys.stderr):
    coco = COCO(sys.argv[1])
    annotations = coco.dataset["annotations"]
    masks = [np.flatnonzero(coco.annToMask(annotation)).tolist() for annotation in annotations]
    scores = {}
    for task, field in [("bbox", "bbox"), ("segm", "segmentation"), ("keypoints", "keypoints")]:
        found = [{key: each[key] for key in ["image_id", "category_id", field]} for each in annotations if field in each]
        if found:
            evaluation = COCOeval(coco, coco.loadRes([each | {"score": 1} for each in found]), task)
            evaluation.evaluate()
            evaluation.accumulate()
            evaluation.summarize()
            scores[task] = evaluation.stats[0]
print(json.dumps({"masks": masks, "scores": scores}))
