// Draws a figure with Plotly.react, which changes a chart in place: no blank frame, and the zoom stays.

const BASE_FONT = 15;

function plotly() {
  return (window.nadaPlotly ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: "vendor/plotly.min.js" });
    script.onload = () => resolve(window.Plotly);
    script.onerror = () => reject((window.nadaPlotly = undefined));
    document.head.append(script);
  }));
}

// The figure in the page's theme, with its text as large as the page's.
function themed(box) {
  const { figure, dark } = box.wanted;
  const isDark = Number(getComputedStyle(box).color.match(/\d+/)[0]) > 128;
  const scale = parseFloat(getComputedStyle(document.documentElement).fontSize) / BASE_FONT;
  if (!isDark && scale === 1) return JSON.parse(figure);
  return JSON.parse(figure, (key, value) => {
    if (key.endsWith("font") && typeof value?.size === "number") return { ...value, size: value.size * scale };
    return isDark && typeof value === "string" && Object.hasOwn(dark, value) ? dark[value] : value;
  });
}

function configure(Plotly, box) {
  const save = (format, icon) => ({
    name: format,
    title: `Download as ${format.toUpperCase()}`,
    icon,
    click: (plot) => Plotly.downloadImage(plot, { format, filename: box.wanted.name, scale: format === "png" ? 3 : 1 }),
  });
  const modeBarButtons = [["resetScale2d", save("png", Plotly.Icons.camera), save("svg", Plotly.Icons.disk)]];
  return { modeBarButtons, displaylogo: false, showSendToCloud: false, showTips: false, doubleClick: "reset" };
}

async function draw(box) {
  const Plotly = await plotly();
  const plot = box.firstElementChild;
  const { clientWidth: width, clientHeight: height } = box;
  const state = [box.wanted.figure, width, height, getComputedStyle(box).color, getComputedStyle(box).fontSize];
  if (!width || state.every((part, i) => part === box.drawn?.[i])) return;
  const first = !box.drawn;
  box.drawn = state;
  const { data, layout, frames } = themed(box);
  // On a touch screen a drag must scroll the page.
  if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false;
  box.config ??= configure(Plotly, box);
  await Plotly.react(plot, { data, layout: { ...layout, width, height }, frames, config: box.config });
  box.dataset.draws = Number(box.dataset.draws ?? 0) + 1;
  if (!first) return;
  plot.on("plotly_click", ({ points: [point] }) =>
    box.report?.({ x: point.x, y: point.y, data: point.customdata ?? null, trace: point.curveNumber }),
  );
  plot.on("plotly_hover", () => box.classList.toggle("nada-pointing", Boolean(box.report)));
  plot.on("plotly_unhover", () => box.classList.remove("nada-pointing"));
}

export default function ({ parentElement, data, setTriggerValue }) {
  const box = parentElement.querySelector(".nada-chart");
  box.wanted = data;
  box.report = data.clickable ? (click) => setTriggerValue("click", click) : null;
  box.style.height = data.height;
  box.setAttribute("aria-label", data.name);
  if (!box.observer) {
    box.observer = new ResizeObserver(() => {
      if (box.isConnected) return draw(box);
      box.observer.disconnect();
      window.Plotly?.purge(box.firstElementChild);
      box.observer = box.drawn = undefined;
    });
    box.observer.observe(box);
    // The style sheet gives the inherited colour a transition, so that a change of theme is an event.
    box.ontransitionend = (event) => event.target === box && draw(box);
  }
  draw(box);
}
