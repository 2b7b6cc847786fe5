// Play, step and scrub. The control moves at once, and asks the server for one step at a time.

const PAUSE = 1500;

export default function ({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".nada-player");
  const [range, count, play] = [".scrub", ".count", ".play"].map((name) => root.querySelector(name));
  const state = (root.state ??= {});

  function show(step) {
    range.value = step;
    count.textContent = `Step ${step} of ${data.steps}`;
    play.classList.toggle("playing", Boolean(state.playing));
    play.title = play.ariaLabel = state.playing ? "Pause" : "Play the search";
  }

  function ask(step) {
    state.wanted = Math.min(Math.max(step, 1), data.steps);
    show(state.wanted);
    if (state.asked && performance.now() - state.asked < 1000) return;
    state.asked = performance.now();
    setTriggerValue("step", (state.sent = state.wanted));
  }

  function go(step, playing = false) {
    clearTimeout(state.timer);
    state.playing = playing;
    ask(step);
  }

  range.max = data.steps;
  range.oninput = () => go(Number(range.value));
  root.querySelector(".back").onclick = () => go(Number(range.value) - 1);
  root.querySelector(".next").onclick = () => go(Number(range.value) + 1);
  play.onclick = () => {
    const step = Number(range.value);
    if (state.playing) go(step);
    else go(state.moved && step < data.steps ? step + 1 : 1, true);
  };

  // Each answer from the server comes here. The user may have scrubbed on meanwhile.
  clearTimeout(state.timer);
  const behind = state.asked && state.wanted !== state.sent && state.run === data.run;
  state.moved = state.run === data.run && Boolean(state.moved || state.asked);
  state.playing &&= state.run === data.run && data.step < data.steps && !data.inspecting;
  Object.assign(state, { asked: 0, run: data.run });
  if (behind) return ask(state.wanted);
  show(data.step);
  if (state.playing) state.timer = setTimeout(() => root.isConnected && ask(data.step + 1), PAUSE);
}
