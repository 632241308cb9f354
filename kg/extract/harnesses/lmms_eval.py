"""Tells the results file of lmms-eval from lm-evaluation-harness's, whose reader reads both."""

from kg.errors import DocumentError
from kg.extract.fields import mapping
from kg.extract.harnesses import lm_eval
from kg.extract.harnesses.lmms_eval_run import is_of_lmms_eval
from kg.read.data import load_json, whole_text
from kg.read.document import Document

extract = lm_eval.extract


def recognises(document: Document) -> bool:
    try:
        return lm_eval.recognises(document) and is_of_lmms_eval(mapping(load_json(whole_text(document))))
    except DocumentError:
        return False
