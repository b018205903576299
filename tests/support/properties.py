"""Settings with which Hypothesis tries the same examples in every run, however long they take."""

from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers

seeded = settings(
    derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)

# Hypothesis also draws the constants of whichever of our modules have been imported, which depends
# on the tests that ran before. It has no setting for that.
assert hasattr(providers, "_get_local_constants")
providers._get_local_constants = lambda: providers._local_constants
