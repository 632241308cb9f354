"""Run the extractors on Dask workers. Files, ids, the model and the store stay with the caller.

caller: window, link  ->  relay process: relay, dispatch, local  ->  Dask workers: worker

Only the relay and the workers import Dask.
"""
