"""Opening and saving a model, in the format that its file's extension names."""

from pathlib import Path

from workbench.engine.errors import WorkbenchError
from workbench.engine.network.network import Network
from workbench.files.disk import PathLike, read_text, write_text
from workbench.files.models import dsnet

MODEL_SUFFIXES = (".dsnet", ".bif", ".xml", ".xmlbif", ".bifxml", ".net", ".xdsl", ".dne")


def load(path: PathLike) -> Network:
    """Open a model."""
    text = read_text(path)
    try:
        if Path(path).suffix == ".bif":
            from workbench.files.models.bayesian import bif

            return bif.loads(text)
        return dsnet.loads(text)
    except WorkbenchError as error:
        raise type(error)(f"{path}, {error.where}", error.what) from None


def save(network: Network, path: PathLike) -> tuple[str, ...]:
    """Save a model."""
    write_text(path, dsnet.dumps(network))
    return ()
