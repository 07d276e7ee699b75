from miner.common.pages import render_page


def test_a_page_runs_its_own_script_and_no_other(visit, tmp_path, monkeypatch):
    (tmp_path / "mine/templates").mkdir(parents=True)
    (tmp_path / "mine/__init__.py").touch()
    (tmp_path / "mine/templates/list.js").write_text("document.title = data.title;")
    (tmp_path / "mine/templates/list.html").write_text(
        '{% extends "base.html" %}{% block title %}{% endblock %}'
        "{% block content %}<p>{{ text }}</p>{{ text | safe }}{% endblock %}"
    )
    monkeypatch.syspath_prepend(tmp_path)
    text = "<script>document.body.id = 'ran'</script>"
    path = tmp_path / "list.html"
    path.write_text(render_page("mine", "list", text=text, data={"title": "</script>é"}), "utf-8")
    page = visit(path)
    assert (page.title(), page.inner_text("p")) == ("</script>é", text)
    assert not page.get_attribute("body", "id")
