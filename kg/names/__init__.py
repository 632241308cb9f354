"""What a name means: general spelling rules first, then the registries in `ontology/`."""

from kg.names.benchmarks import benchmark_name, split_name
from kg.names.directions import direction_named
from kg.names.identity import BenchmarkName, MethodName, MetricFacts, MetricName, Name, Setting, Unit
from kg.names.methods import could_match, has_count, match_stem, method_name, states_size
from kg.names.metrics import metric_name
from kg.names.settings import setting, setting_key
from kg.names.spelling import plain_key
from kg.names.units import unit, unit_named

__all__ = [
    "BenchmarkName",
    "MethodName",
    "MetricFacts",
    "MetricName",
    "Name",
    "Setting",
    "Unit",
    "benchmark_name",
    "could_match",
    "direction_named",
    "has_count",
    "match_stem",
    "method_name",
    "metric_name",
    "plain_key",
    "setting",
    "setting_key",
    "split_name",
    "states_size",
    "unit",
    "unit_named",
]
