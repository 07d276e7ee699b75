from .commands.corpus import fetch_corpus as fetch_corpus
from .commands.fetch import fetch as fetch
from .commands.issues import issue_files as issue_files
from .commands.issues import issue_metrics as issue_metrics
from .commands.releases import releases as releases
from .commands.status import status as status
from .common.errors import DefectlabError as DefectlabError
from .metrics import FILE_METRICS as FILE_METRICS
