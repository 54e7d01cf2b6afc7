import streamlit as st

from crowdagg_core.analysis.rounds import trends
from crowdagg_core.analysis.rounds.changes import by_round
from crowdagg_core.presentation.figures import rounds as figures
from crowdagg_core.presentation.findings import rounds as words
from pages.session.work import compute
from pages.widgets import controls, page, show
from pages.widgets.text import answer, say

data = page.begin("progress")
result = compute(by_round, data, doing="Going through the rounds")
lead, names = st.container(), result.rounds.names
if len(names) > 2:
    with st.container(horizontal=True):
        first = st.selectbox(
            "Compare the round", names, names.index(result.first), width=300, **controls.kept("first round")
        )
        later = [name for name in names if name != first]
        start = later.index(result.last) if result.last in later else len(later) - 1
        last = st.selectbox("With the round", later, start, width=300, **controls.kept("last round", first))
    if (first, last) != (result.first, result.last):
        result = compute(by_round, data, first, last, doing="Comparing the rounds")
with lead:
    answer(*words.rounds_in_words(result))
measured = [key for key in ("alpha", "accuracy") if key in result.table and result.table[key].notna().any()]
for column, key in zip(st.columns(len(measured) or 1, gap="large"), measured, strict=False):
    with column:
        show.chart(figures.by_round(result, key), f"{key} by round")
say(
    (
        "A round is a batch, in the order of the chart."
        if result.rounds.by == "batch"
        else "A round is a stretch of time (UTC)."
    )
    + " Its figures use only the answers given in it.",
    quiet=True,
)

with show.tab(
    "progress",
    [
        "Rounds",
        *["Label shares"] * data.is_categorical,
        *["Confusions"] * (data.kind == "category"),
        "Annotators",
    ],
) as tab:
    if tab == "Rounds":
        show.table(result.table, "rounds")
    elif tab == "Label shares":
        say(words.shares_in_words(result))
        show.chart(figures.label_shares(result), "shares by round")
        show.table(result.share_changes, "changes in label shares")
        show.download(result.shares, "label shares by round", "Download the shares of every round")
    elif tab == "Confusions":
        say(words.confusions_in_words(result))
        say("Each figure is the share of an item's pairs of labels that are these two.", quiet=True)
        show.table(result.confusion_changes, "changes in confusions")
    else:
        table = compute(trends.trends, data, doing="Following each annotator")
        answer(*words.trends_in_words(table), size=1.1)
        if tested := table.dropna(subset="own_change")["annotator"].tolist():
            name = st.selectbox("Annotator", tested, width=320, **controls.kept("trend of"))
            course = compute(trends.course, data, name)
            show.chart(figures.course(course, name, table["checked_against"].iloc[0]), "course")
        say(
            "Someone's own score must move too, so a colleague's fall is not taken for their rise.",
            quiet=True,
        )
        show.table(table, "trends", ["annotator", "trend", *table.columns.drop(["annotator", "trend"])])
        st.subheader("Labels in each round", anchor=False)
        show.table(compute(trends.volume, data), "labels per round", own_columns=True)
