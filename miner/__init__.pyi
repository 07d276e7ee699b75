from .errors import DefectlabError as DefectlabError
from .fetching import fetch as fetch
from .fitness import status as status
from .metrics import FILE_METRICS as FILE_METRICS
from .queries import issue_files as issue_files
from .queries import issue_metrics as issue_metrics
from .queries import releases as releases
