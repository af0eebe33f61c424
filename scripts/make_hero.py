#!/usr/bin/env python3
"""Writes docs/hero.gltf, the stick figure that the code in the manual loads. It has a skin and clips, and no mesh."""

import base64
import json
import math
import struct
from collections.abc import Callable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
KEYS = 13
# The name of each joint, its parent, and its offset from that parent in metres.
JOINTS: list[tuple[str, str | None, list[float]]] = [
    ("hips", None, [0, 1, 0]),
    ("spine", "hips", [0, 0.2, 0]),
    ("head", "spine", [0, 0.4, 0]),
    ("arm.r", "spine", [-0.2, 0.3, 0]),
    ("hand.r", "arm.r", [0, -0.5, 0]),
    ("finger.r", "hand.r", [0, -0.1, 0]),
    ("thigh.l", "hips", [0.1, 0, 0]),
    ("shin.l", "thigh.l", [0, -0.45, 0.02]),
    ("foot.l", "shin.l", [0, -0.45, -0.02]),
    ("thigh.r", "hips", [-0.1, 0, 0]),
    ("shin.r", "thigh.r", [0, -0.45, 0.02]),
    ("foot.r", "shin.r", [0, -0.45, -0.02]),
]
NAMES = [name for name, _, _ in JOINTS]

# For each joint that moves, its angle about x at a share of the clip.
Angles = dict[str, Callable[[float], float]]


def gait(swing: float) -> Angles:
    return {
        "thigh.l": lambda t: -swing * math.sin(math.tau * t),
        "thigh.r": lambda t: swing * math.sin(math.tau * t),
        "shin.l": lambda t: 3 * swing * max(0, math.cos(math.tau * t)),
        "shin.r": lambda t: 3 * swing * max(0, -math.cos(math.tau * t)),
        "arm.r": lambda t: -swing * math.sin(math.tau * t),
    }


def crouch(depth: Callable[[float], float]) -> Angles:
    thighs: Angles = {name: lambda t: -depth(t) for name in ("thigh.l", "thigh.r")}
    return thighs | {name: lambda t: 2 * depth(t) for name in ("shin.l", "shin.r")}


CLIPS: list[tuple[str, float, Angles]] = [
    ("Idle", 2, {"spine": lambda t: 0.03 * math.sin(math.tau * t)}),
    ("Walk", 1, gait(0.3)),
    ("Run", 0.6, gait(0.5)),
    ("Jump", 0.3, crouch(lambda t: 0.6 * (1 - t))),
    ("Fall", 1, crouch(lambda t: 0.2 + 0.05 * math.sin(math.tau * t))),
    ("Land", 0.4, crouch(lambda t: 0.6 * math.sin(math.pi * t))),
    ("Attack", 0.8, {"arm.r": lambda t: -2 * math.sin(math.pi * t)}),
    ("GetUp", 1, crouch(lambda t: 1 - t)),
]


def model_offset(name: str | None) -> list[float]:
    if name is None:
        return [0, 0, 0]
    _, parent, offset = JOINTS[NAMES.index(name)]
    return [above + own for above, own in zip(model_offset(parent), offset)]


def main() -> None:
    data = bytearray()
    accessors: list[dict[str, object]] = []

    def accessor(kind: str, rows: list[list[float]], **bounds: list[float]) -> int:
        place = {"bufferView": 0, "byteOffset": len(data), "componentType": 5126, "count": len(rows), "type": kind}
        accessors.append(place | bounds)
        data.extend(b"".join(struct.pack(f"<{len(row)}f", *row) for row in rows))
        return len(accessors) - 1

    nodes = []
    for name, _, offset in JOINTS:
        children = [index for index, (_, parent, _) in enumerate(JOINTS) if parent == name]
        nodes.append({"name": name, "translation": offset} | ({"children": children} if children else {}))
    inverse_binds = [[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, *(-x for x in model_offset(name)), 1] for name in NAMES]
    skin = {"joints": list(range(len(JOINTS))), "inverseBindMatrices": accessor("MAT4", inverse_binds)}

    animations = []
    shares = [key / (KEYS - 1) for key in range(KEYS)]
    for name, seconds, angles in CLIPS:
        times = accessor("SCALAR", [[share * seconds] for share in shares], min=[0], max=[seconds])
        samplers, channels = [], []
        for joint, angle in angles.items():
            keys = [[math.sin(angle(share) / 2), 0, 0, math.cos(angle(share) / 2)] for share in shares]
            channels.append({"sampler": len(samplers), "target": {"node": NAMES.index(joint), "path": "rotation"}})
            samplers.append({"input": times, "output": accessor("VEC4", keys)})
        animations.append({"name": name, "samplers": samplers, "channels": channels})

    uri = "data:application/octet-stream;base64," + base64.b64encode(data).decode()
    model = {
        "asset": {"version": "2.0", "generator": "scripts/make_hero.py"},
        "scenes": [{"nodes": [0]}],
        "nodes": nodes,
        "skins": [skin],
        "animations": animations,
        "accessors": accessors,
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data), "uri": uri}],
    }
    (ROOT / "docs" / "hero.gltf").write_text(json.dumps(model) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
