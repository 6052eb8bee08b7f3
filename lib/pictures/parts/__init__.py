"""Pieces that the pictures of several chapters share."""

from lib.pictures.parts.marks import bayes_floor, bundle, curve_with_band, shading
from lib.pictures.parts.networks import network
from lib.pictures.parts.numbers import signed, small
from lib.pictures.parts.outlines import clipped, refined, stretches
from lib.pictures.parts.scales import log_axis, moving_ruler, no_y_axis, size_axis
from lib.pictures.parts.styles import FLOOR, WITH_Z, WITHOUT_Z, class_style
from lib.widgets.controls import typed

__all__ = [
    "FLOOR",
    "WITHOUT_Z",
    "WITH_Z",
    "bayes_floor",
    "bundle",
    "class_style",
    "clipped",
    "curve_with_band",
    "log_axis",
    "moving_ruler",
    "network",
    "no_y_axis",
    "refined",
    "shading",
    "signed",
    "size_axis",
    "small",
    "stretches",
    "typed",
]
