// Draws a page's figures with plotly.js, all in one style.

const plotConfig = {
  responsive: true,
  displaylogo: false,
  showSendToCloud: false,
  modeBarButtonsToRemove: ["select2d", "lasso2d", "autoScale2d"],
  toImageButtonOptions: {format: "svg"},
};

const readJson = element => JSON.parse(element.querySelector(":scope > script").textContent);
const isSpatial = figure => figure.data.some(trace => trace.type === "scatter3d");
const axesOf = trace => (trace.type === "scatter3d" ? ["x", "y", "z"] : ["x", "y"]);

/** The lines that stand for something that moves. */
const moversOf = figure => figure.data.filter(trace => trace.meta);

/** A game may draw a line at only some of the moments. */
const pointOf = (trace, moment) =>
  axesOf(trace).map(axis => trace[axis][Math.min(moment, trace[axis].length - 1)]);

/** The width of the figure's data along an axis. */
function extentOf(figure, axis) {
  let [low, high] = [Infinity, -Infinity];
  for (const value of figure.data.flatMap(trace => trace[axis] ?? [])) {
    if (value !== null) [low, high] = [Math.min(low, value), Math.max(high, value)];
  }
  return high - low;
}

/** A circle around the point, or in space a ball's circles of latitude, as a list for each axis. */
function outlineOf(point, radius) {
  const lists = point.map(() => []);
  const latitudes = point.length > 2 ? [-1.3, -0.9, -0.45, 0, 0.45, 0.9, 1.3] : [0];
  for (const latitude of radius > 0 && !point.includes(null) ? latitudes : []) {
    for (let angle = 0; angle <= 360; angle += 5) {
      const turn = (angle * Math.PI) / 180;
      const flat = Math.cos(latitude);
      const offset = [flat * Math.cos(turn), flat * Math.sin(turn), Math.sin(latitude)];
      lists.forEach((list, i) => list.push(point[i] + radius * offset[i]));
    }
    lists.forEach(list => list.push(null));
  }
  return lists;
}

/** Two traces for each mover: its outline and its centre. A ghost stays where the movers were. */
function bodiesAt(figure, moment, isGhost = false) {
  return moversOf(figure).flatMap((trace, index) => {
    const point = pointOf(trace, moment);
    const color = trace.line.color;
    const traceOf = (lists, style) => ({
      ...Object.fromEntries(axesOf(trace).map((axis, i) => [axis, lists[i]])),
      type: trace.type,
      showlegend: false,
      hoverinfo: "skip",
      ...style,
    });
    const size = point.length > 2 ? 3 : trace.meta.radius > 0 ? 5 : 11;
    const marker = isGhost ? {symbol: "diamond-open", size: point.length > 2 ? 4 : 10} : {size};
    const fill = point.length > 2 ? {} : {fill: "toself", fillcolor: color + (isGhost ? "18" : "55")};
    return [
      traceOf(outlineOf(point, trace.meta.radius), {mode: "lines", line: {color, width: 1}, ...fill}),
      traceOf(point.map(value => [value]), {
        mode: "markers",
        marker: {color, ...marker},
        ...(isGhost && {name: "closest approach", showlegend: index === 0}),
      }),
    ];
  });
}

/** plotly does not break long lines. */
function wrap(text, columns) {
  const lines = [""];
  for (const word of text.split(" ")) {
    if (lines.at(-1) && lines.at(-1).length + word.length >= columns) lines.push("");
    lines[lines.length - 1] += (lines.at(-1) && " ") + word;
  }
  return lines;
}

function styledLayout(figure, width) {
  const layout = structuredClone(figure.layout);
  const title = wrap(layout.title.text, width / 8.5);
  const subtitle = layout.title.subtitle ? wrap(layout.title.subtitle.text, width / 7) : [];
  layout.title = {
    text: title.join("<br>"),
    font: {size: 15},
    x: 0.01,
    y: 1,
    yanchor: "top",
    pad: {t: title.length > 1 ? 46 : 30},
    ...(subtitle.length > 0 && {subtitle: {text: subtitle.join("<br>"), font: {size: 12}}}),
  };
  layout.margin = {l: 60, r: 20, b: 50, t: 40 + 20 * title.length + 17 * subtitle.length + (subtitle.length > 0 ? 12 : 0)};
  layout.legend = {orientation: "h", yref: "container", y: 0, yanchor: "bottom", ...layout.legend};
  for (const name of ["xaxis", "yaxis"]) {
    const axis = (layout[name] = {zeroline: false, automargin: true, exponentformat: "e", minorloglabels: "complete", ticklabelstandoff: 6, ...layout[name]});
    if (axis.title) axis.title = {text: wrap(axis.title.text, 44).join("<br>"), font: {size: 13}, standoff: 8};
  }
  const isToScale = layout.meta?.is_to_scale;
  if (isSpatial(figure)) {
    layout.scene = {...layout.scene, camera: {eye: {x: 1.5, y: -2, z: 0.9}, center: {x: 0, y: 0, z: -0.4}}, uirevision: "kept"};
    if (isToScale) Object.assign(layout.scene, trueScale(figure));
    Object.assign(layout.margin, {l: 0, r: 0, b: 0});
  } else if (isToScale) {
    layout.yaxis.scaleanchor = "x";
  }
  return layout;
}

/** Fixed ranges in true proportion. None is so thin that its ticks would overlap. */
function trueScale(figure) {
  const axes = ["x", "y", "z"];
  const reach = Math.max(0, ...moversOf(figure).map(trace => trace.meta.radius));
  const longest = Math.max(...axes.map(axis => extentOf(figure, axis))) + 2 * reach;
  const scene = {aspectmode: "manual", aspectratio: {}};
  for (const axis of axes) {
    const extent = extentOf(figure, axis);
    const lowest = figure.data.flatMap(trace => trace[axis] ?? []).reduce((a, b) => Math.min(a, b ?? a), Infinity);
    const width = Math.max(extent + 2 * reach, longest / 4);
    scene.aspectratio[axis] = (2 * width) / longest;
    scene[`${axis}axis`] = {
      ...figure.layout.scene[`${axis}axis`],
      range: [lowest + (extent - width) / 2, lowest + (extent + width) / 2],
    };
  }
  return scene;
}

/** `extras` are drawn over the figure's own traces. */
function drawFigure(element, figure, extras = bodiesAt(figure, 0)) {
  // A long, flat view to scale needs the page's whole width.
  if (figure.layout.meta?.is_to_scale && !figure.layout.xaxis.range && !isSpatial(figure))
    element.parentElement.classList.toggle("wide", extentOf(figure, "x") > 4 * extentOf(figure, "y"));
  const layout = styledLayout(figure, element.clientWidth);
  return Plotly.newPlot(element, [...figure.data, ...extras], layout, plotConfig);
}

/** Links to the page's sections, after its verdict. */
function addContents() {
  const contents = document.createElement("nav");
  document.querySelectorAll("h2").forEach((heading, index) => {
    heading.id = `section-${index + 1}`;
    contents.append(Object.assign(document.createElement("a"), {href: `#${heading.id}`, textContent: heading.textContent}));
  });
  document.querySelector(".verdict, h1:not(:has(~ .verdict))").after(contents);
}

async function drawReport() {
  addContents();
  const still = [...document.querySelectorAll("figure:not(.replay *)")];
  await Promise.all([
    ...still.map(element => drawFigure(element, readJson(element))),
    ...[...document.querySelectorAll(".replay")].map(section => new Replay(section).drawn),
  ]);
  document.body.dataset.drawn = true;
}
