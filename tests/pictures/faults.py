"""Draws each state of an explorer once, and finds the faults of its labels, edges and readout."""

import re
from collections import defaultdict
from itertools import product

import numpy as np
from faults_of_edges import Sight
from faults_of_labels import PATH, label_faults, read_path
from faults_of_readouts import lost_numbers, misread_sliders, slips, vanished, wording
from matplotlib.axis import Axis
from matplotlib.legend import Legend
from matplotlib.spines import Spine
from matplotlib.text import Text


def every_state(definition):
    return [
        definition.values(at)
        for at in product(*(range(len(each.values)) for each in definition.sliders))
    ]


def faults(picture, frames=None):
    """Each fault of any state, with the states that have it. A list ``frames`` gets the frames."""
    scene, states = picture.scene, every_state(picture.definition)
    found, alike, watch = defaultdict(list), defaultdict(list), _watcher(scene)
    for complaint in misread_sliders(picture):
        found[complaint].append(picture.state)
    for state, frame in zip(states, scene.frames(states), strict=True):
        things = watch()
        complaints = {f"the readout says {slip}" for slip in slips(frame.readout)}
        if not frame.readout:
            complaints.add("there is no readout")
        for layers in frame.panels:
            complaints.update(label_faults(layers[:-1], scene.view_box))
        complaints.update(*(sight.faults for sight in things.values()))
        for complaint in complaints:
            found[complaint].append(state)
        alike[wording(state, frame.readout)].append((state, frame.readout, things))
        if frames is not None:
            frames.append(frame)
    for group in alike.values():
        members, readouts, things = zip(*group, strict=True)
        for complaint, places in [*vanished(things), *lost_numbers(readouts, things)]:
            for k in places:
                found[complaint].append(members[k])
    return dict(found)


def describe(found):
    """A line for each kind of fault. Labels that differ only in their digits count as one."""
    kinds = {}
    for fault, states in found.items():
        kind = re.sub(r"[−+]?[\d.,]+", "", fault) if re.search("'|says", fault) else fault
        kinds.setdefault(kind, (fault, []))[1].extend(states)
    return [f"{fault}: {len(states)} states, as {states[0]}" for fault, states in kinds.values()]


def arrow_tips(layer):
    """Where the arrowheads of a layer point, in SVG units."""
    paths = [read_path(data).vertices[::5] for _, data, _ in PATH.findall(layer)]
    return np.concatenate([np.empty((0, 2)), *paths])


def _watcher(scene):
    """Return ``watch()``, which maps the name of each thing now in the scene to its sight."""
    names, sights = {}, {}

    def watch():
        things = {}
        for artist, layer in scene.drawn.items():
            if artist not in names:
                names[artist] = _name(artist, scene)
            if names[artist]:
                if id(layer) not in sights:  # the layer is kept, so that its id stays its own
                    sights[id(layer)] = Sight(artist, layer[0].svg(), arrow_tips(layer[1])), layer
                things[names[artist]] = sights[id(layer)][0]
        return things

    return watch


def _name(artist, scene):
    """Its kind and rank in its panel, which pass to one that is drawn afresh. Text has none."""
    words = isinstance(artist, Text) and not getattr(artist, "arrow_patch", None)
    if words or isinstance(artist, Axis | Legend | Spine):
        return None
    everything = [each for axes in artist.figure.axes for each in axes.get_children()]
    rank = [each for each in everything if type(each) is type(artist)].index(artist)
    return f"{type(artist).__name__} {rank} of panel {scene.figures.index(artist.figure)}"
