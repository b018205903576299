"""Inputs that are nearly right, which get further than random ones."""

from hypothesis import settings
from hypothesis import strategies as st

from tests.support import properties

seeded = settings(properties.seeded, max_examples=150)

_SCALARS = [None, True, -1, 0, 1, 2**53, 2**64 - 1, 0.5, 1e308, float("nan")]
_SCALARS += ["", "\ud800", "\x1b[2J", "s-w", "7C", "ada", "0001-01-01", "9999-12-31"]
_values = st.sampled_from([*_SCALARS, [], {}, [[]], *([each] for each in _SCALARS), {"base": 1}])


@st.composite
def spliced(draw, samples):
    sample = draw(st.sampled_from(samples))
    start = draw(st.integers(0, len(sample)))
    return sample[:start] + draw(st.binary(max_size=8)) + sample[start + draw(st.integers(0, 80)) :]


@st.composite
def altered(draw, value):
    """`value` with one part, at any depth, replaced or removed."""

    def alter(value):
        if not isinstance(value, dict | list) or not value:
            return draw(_values)
        copy = value.copy()
        key = draw(st.sampled_from(list(copy) if isinstance(copy, dict) else range(len(copy))))
        choice = draw(st.integers(0, 5))
        if choice == 0:
            del copy[key]
        else:
            copy[key] = draw(_values) if choice == 1 else alter(copy[key])
        return copy

    return alter(value)
