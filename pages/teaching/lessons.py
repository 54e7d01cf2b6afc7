import streamlit as st

from pages.shell import page
from pages.shell.text import answer
from pages.teaching.screens import LESSONS

page.heading("lessons")
titles = [f"{number} {title}" for number, (title, _, _) in enumerate(LESSONS, 1)]
chosen = st.pills(
    "Lesson",
    titles,
    default=titles[0],
    required=True,
    key="lesson",
    bind="query-params",
    label_visibility="collapsed",
)
_, question, screen = LESSONS[titles.index(chosen)]
answer(*question)
screen()
