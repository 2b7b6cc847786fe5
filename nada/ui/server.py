"""Running Streamlit's server in this process."""

from pathlib import Path

from streamlit.web.cli import main


def serve(script: Path, address: str, port: int) -> None:
    """Serve the app until it is stopped."""
    # Streamlit's own welcome would ask an outside service for this machine's public address.
    flags = [f"--server.address={address}", f"--server.port={port}", "--logger.hideWelcomeMessage=true"]
    with main.make_context("streamlit", ["run", str(script), *flags]) as context:
        main.invoke(context)
