import streamlit as st

from crowdagg_core import overview, reliability
from crowdagg_core.presentation import glance
from crowdagg_core.presentation.evidence import evidence_chart
from crowdagg_core.presentation.figures.answers import who_said_what
from crowdagg_core.presentation.figures.questions import alpha_by_question
from crowdagg_core.support.strings import shortened
from pages.session.store import me
from pages.session.work import compute
from pages.widgets import page, show
from pages.widgets.finding_cards import cards
from pages.widgets.navigation import link
from pages.widgets.refusals import refusals
from pages.widgets.text import literal, say

data = page.begin("overview", of_all_questions=True)
with st.container():
    if me().is_placeholder:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.info("This is a simulated sample, so that you can look around.", icon=":material/waving_hand:")
            link("load", "Load your own labels")
if me().has_questions:
    st.subheader("All questions", anchor=False)
    with refusals():
        agreed = compute(reliability, me().project, doing="Going through the questions")
        show.chart(alpha_by_question(agreed), "questions at a glance")
    cards(compute(overview, me().project, doing="Going through the questions"))
    st.subheader(literal(f"The question '{shortened(data.question)}'"), anchor=False)
with refusals():
    figures = compute(glance.headline_figures, data, doing="Measuring agreement")
    with st.container(horizontal=True, key=f"figures-{len(figures)}"):  # look.css wraps four as two and two
        for term, title, estimate in figures:
            show.metric(term, estimate, title)
if data.named:
    people, answers = st.columns(2, gap="large")
    with answers, refusals():
        st.subheader("Who said what", anchor=False)
        show.chart(compute(who_said_what, data), "who said what")
    with people, refusals():
        st.subheader("The annotators", anchor=False)
        if chart := compute(glance.annotators_at_a_glance, data, doing="Scoring the annotators"):
            show.chart(chart, "annotators at a glance")
        else:
            say("Nobody can be checked, since there is no gold and no second answer to an item.", quiet=True)
st.subheader("Findings", anchor=False)
found = compute(overview, data, doing="Looking for findings", so_far=cards)
for place, (finding, card) in enumerate(zip(found, cards(found, actions=True), strict=True)):
    with card, refusals():
        if chart := compute(evidence_chart, data, finding.topic):
            show.chart(chart, f"evidence {finding.topic} {place}", width=440)
link("export", "Download the labels or a report")
show.notes(filter(None, [data.credit]))
