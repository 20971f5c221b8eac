"""Users' code and templates: Nunjucks, JavaScript and Python."""
