import pytest

from tools.releases.folder import release_folders


@pytest.fixture(params=release_folders(), ids=str)
def release(request):
    """Each release's folder in turn."""
    return request.param
