from .engine.analysis.best import best_explanations as best_explanations
from .engine.analysis.causes import rank_causes as rank_causes
from .engine.analysis.diagnosis import diagnose as diagnose
from .engine.analysis.explanation import explain as explain
from .engine.analysis.ignorance import ignorance_sources as ignorance_sources
from .engine.analysis.importance import importance as importance
from .engine.analysis.observations import next_observations as next_observations
from .engine.analysis.observations import relevance as relevance
from .engine.analysis.scenarios import compare_scenarios as compare_scenarios
from .engine.analysis.sensitivity import sensitivity as sensitivity
from .engine.analysis.strengths import arc_strengths as arc_strengths
from .engine.applications.classifier import EvidentialClassifier as EvidentialClassifier
from .engine.applications.clustering import cluster_sources as cluster_sources
from .engine.applications.overlapping import fuse_overlapping as fuse_overlapping
from .engine.applications.relevance import Judged as Judged
from .engine.applications.relevance import RankCurve as RankCurve
from .engine.applications.relevance import fit_relevance as fit_relevance
from .engine.applications.retrieval import document_support as document_support
from .engine.beliefs.canonical import canonical_weights as canonical_weights
from .engine.beliefs.combination import combine as combine
from .engine.beliefs.decisions import decide as decide
from .engine.beliefs.distance import jousselme_distance as jousselme_distance
from .engine.beliefs.mass import MassFunction as MassFunction
from .engine.beliefs.measures import entropy as entropy
from .engine.beliefs.measures import nonspecificity as nonspecificity
from .engine.beliefs.measures import plausibility_probability as plausibility_probability
from .engine.beliefs.operations import coarsen as coarsen
from .engine.beliefs.operations import condition as condition
from .engine.beliefs.operations import discount as discount
from .engine.beliefs.operations import discount_contextually as discount_contextually
from .engine.beliefs.operations import generalised_bayes as generalised_bayes
from .engine.beliefs.operations import refine as refine
from .engine.errors import CancelledError as CancelledError
from .engine.errors import DataError as DataError
from .engine.errors import LimitError as LimitError
from .engine.errors import ModelError as ModelError
from .engine.errors import TotalConflictError as TotalConflictError
from .engine.errors import WorkbenchError as WorkbenchError
from .engine.inference.queries import ask as _ask
from .engine.inference.queries import describe_plan as describe_plan
from .engine.inference.queries import infer as _infer
from .engine.inference.queries import joint_marginal as _joint_marginal
from .engine.inference.ranges.queries import ranges as _ranges
from .engine.inference.samples import draw as draw
from .engine.inference.samples import sample as sample
from .engine.learning.bootstrap import bootstrap as bootstrap
from .engine.learning.generator import random_network as random_network
from .engine.learning.independence.tests import independence as _independence
from .engine.learning.learner import learn as _learn
from .engine.learning.parameters.fitting import fit as _fit
from .engine.network import edits as edits
from .engine.network import fillers as fillers
from .engine.network.findings import Finding as Finding
from .engine.network.findings import MassFinding as MassFinding
from .engine.network.findings import RuleFinding as RuleFinding
from .engine.network.network import Network as Network
from .engine.network.network import Note as Note
from .engine.network.network import Scenario as Scenario
from .engine.network.relation import Relation as Relation
from .engine.network.table import Table as Table
from .engine.network.variable import Variable as Variable
from .engine.prediction.filling import fill_gaps as _fill_gaps
from .engine.prediction.folds import cross_validate as _cross_validate  # noqa: F401
from .engine.prediction.predictions import predict as _predict
from .engine.prediction.scores import score as _score
from .engine.prediction.surprises import surprise as _surprise
from .engine.records.dataset import Dataset as Dataset
from .engine.records.labelling import label as _label
from .engine.validation.comparison import compare as _compare
from .engine.validation.holdout import compare_held_out as _compare_held_out
from .engine.validation.holdout import hold_out as _hold_out
from .engine.validation.sweep import sweep as _sweep
from .files.data.reading import read_data as read_data
from .files.data.writing import write_data as _write_data
from .files.models.formats import IgnoranceError as IgnoranceError
from .files.models.formats import load as load
from .files.models.formats import save as save
from .files.models.formats import saved_findings as saved_findings
from .public.hints import _CrossValidate, _on_both, _on_data, _on_source
from .reports.exports import export_results as export_results
from .reports.frames import to_frame as to_frame
from .reports.report import write_report as write_report

# Where the engine takes a Dataset, these also take a data frame, an array or a path.
cross_validate: _CrossValidate
independence = _on_data(_independence)
label = _on_data(_label)
learn = _on_data(_learn)
write_data = _on_data(_write_data)
ask = _on_source(_ask)
infer = _on_source(_infer)
joint_marginal = _on_source(_joint_marginal)
ranges = _on_source(_ranges)
compare = _on_both(_compare)
compare_held_out = _on_both(_compare_held_out)
fill_gaps = _on_both(_fill_gaps)
fit = _on_both(_fit)
hold_out = _on_both(_hold_out)
predict = _on_both(_predict)
score = _on_both(_score)
surprise = _on_both(_surprise)
sweep = _on_both(_sweep)
