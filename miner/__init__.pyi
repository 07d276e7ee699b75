from .errors import DefectlabError as DefectlabError
