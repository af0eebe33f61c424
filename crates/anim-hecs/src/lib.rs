//! Components and systems that drive a hecs world from anim-core.
