"""The script that AppTest runs, since it draws nothing for an `st.App`."""

from app import main

main()
