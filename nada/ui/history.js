// Makes Back undo one thing that the visitor did. `lag` is that of links.py, in milliseconds.
function tendHistory(lag) {
  const [push, replace] = [history.pushState.bind(history), history.replaceState.bind(history)];
  let acted, written, retry;
  for (const type of ["pointerdown", "click", "keydown", "change", "drop"]) {
    addEventListener(type, () => (acted = true), true);
  }
  addEventListener("popstate", () => (acted = false));

  history.replaceState = (state, title, url) => {
    const address = new URL(url ?? "", location).href;
    if (!acted && address === written && address !== location.href) {
      // The server took a quick Back for a late report of the old address, so it is told again after the lag.
      clearTimeout(retry);
      retry = setTimeout(() => acted || dispatchEvent(new PopStateEvent("popstate")), lag);
    } else {
      replace(state, title, url);
      written = location.href;
    }
  };

  // Streamlit would add an entry for every address, also for a link's defaults and each step of a playing search.
  history.pushState = (...entry) => {
    if (!acted) return history.replaceState(...entry);
    push(...entry);
    acted = false;
    written = location.href;
  };
  return true;
}
