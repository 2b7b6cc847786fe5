"""Explore: one run, from its controls to its answer."""

import streamlit as st

st.title("Explore")
