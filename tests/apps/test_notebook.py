import nbformat
from nbclient import NotebookClient


def test_explainers_answers_and_the_app_display_in_a_notebook(loan_file):
    cells = [
        f"import prospex; ex = prospex.load({str(loan_file)!r}); ex",
        "ex.query({'Home': 'rent'})",
        "ex.show()",
    ]
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code) for code in cells])
    NotebookClient(notebook, timeout=120).execute()
    explainer, answer, app = (
        "".join(output.get("data", {}).get("text/html", "") for output in cell.outputs)
        for cell in notebook.cells
    )
    assert "<h3>Loans</h3>" in explainer and "own | parents | rent" in explainer
    assert "Among applicants with Home “rent”" in answer and "<table" in answer
    assert "Across all applicants" in app
