// A replay: figures whose movers follow one clock, under one set of controls.
//
// Its timeline has `times`, one for each point of a mover's line. Where the game has constraints it
// also has `gaps`, each with a `name` and `values`, and the index of the `closest` moment.

const secondsOfReplay = 6;

const brief = number => (number === null ? "not finite" : Number(number.toPrecision(3)).toString());

/** The page holds its strings escaped for plotly. */
const unescaped = text => text.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");

/** The two movers with the least room between them, or the only one twice. */
function nearestPair(movers, moment) {
  const room = ([a, b]) => {
    const [p, q] = [pointOf(a, moment), pointOf(b, moment)];
    return Math.hypot(...p.map((value, i) => value - q[i])) - a.meta.radius - b.meta.radius;
  };
  const pairs = movers.flatMap((a, i) => movers.slice(i + 1).map(b => [a, b]));
  return pairs.sort((one, other) => room(one) - room(other))[0] ?? [movers[0], movers[0]];
}

/** A view in space, projected on the upright plane through p and q, in which their distance is true. */
function sideView(figure, p, q) {
  const bearing = Math.atan2(q[1] - p[1], q[0] - p[0]);
  const along = (x, y) => (x - p[0]) * Math.cos(bearing) + (y - p[1]) * Math.sin(bearing);
  const data = figure.data
    .filter(trace => trace.z)
    .map(({x, y, z, line, ...rest}) => ({
      ...rest,
      type: "scatter",
      line: {...line, width: line.width / 2},
      x: x.map((value, i) => along(value, y[i])),
      y: z,
    }));
  const xaxis = {title: {text: "horizontal distance, in the upright plane through both"}};
  return {data, layout: {...figure.layout, xaxis, yaxis: figure.layout.scene.zaxis}};
}

/** A flat view to scale around the closest approach, or nothing if the play was not finite there. */
function closeUp(whole, moment, subtitle) {
  const names = nearestPair(moversOf(whole), moment).map(trace => trace.name);
  const pairIn = figure => names.map(name => moversOf(figure).find(trace => trace.name === name));
  const pointsIn = figure => pairIn(figure).map(trace => pointOf(trace, moment));
  if (pointsIn(whole).flat().includes(null)) return null;
  const figure = structuredClone(isSpatial(whole) ? sideView(whole, ...pointsIn(whole)) : whole);
  const [p, q] = pointsIn(figure);
  const radius = Math.max(...pairIn(figure).map(trace => trace.meta.radius));
  const span = Math.max(extentOf(whole, "x"), extentOf(whole, "y"));
  const reach = 1.3 * Math.hypot(p[0] - q[0], p[1] - q[1]) / 2 + (1.5 * radius || span / 25);
  ["xaxis", "yaxis"].forEach((axis, i) => {
    figure.layout[axis].range = [(p[i] + q[i]) / 2 - reach, (p[i] + q[i]) / 2 + reach];
  });
  figure.layout.title = {text: `Close-up. ${whole.layout.title.text}`, subtitle: {text: subtitle}};
  return figure;
}

class Replay {
  constructor(section) {
    Object.assign(this, {gaps: [], moment: 0, request: null}, readJson(section));
    this.views = [...section.querySelectorAll("figure")].flatMap(element => this.viewsOf(element));
    this.addControls(section);
    this.drawn = Promise.all(this.views.map(view => this.draw(view))).then(() => this.show(0));
  }

  /** The figure, and its close-up if the view is to scale. */
  viewsOf(element) {
    const figure = readJson(element);
    const views = [{element, figure}];
    const movers = moversOf(figure);
    if (movers.some(trace => trace.meta.radius > 0))
      element.nextElementSibling.textContent = "The view is to scale, and the bodies collide when they touch.";
    if (this.closest === undefined || !figure.layout.meta?.is_to_scale || movers.length === 0) return views;
    const near = closeUp(figure, this.closest, `The closest approach: ${this.describe(this.closest)}`);
    if (!near) return views;
    const card = Object.assign(document.createElement("div"), {className: "card", innerHTML: "<figure></figure>"});
    element.parentElement.after(card);
    return [...views, {element: card.firstChild, figure: near}];
  }

  draw({element, figure}) {
    const ghosts = this.closest === undefined ? [] : bodiesAt(figure, this.closest, true);
    return drawFigure(element, figure, [...bodiesAt(figure, 0), ...ghosts]);
  }

  addControls(section) {
    const bar = Object.assign(document.createElement("div"), {className: "controls"});
    const add = (tag, properties) => bar.appendChild(Object.assign(document.createElement(tag), properties));
    const goTo = moment => {
      this.pause();
      this.show(moment);
    };
    this.button = add("button", {
      textContent: "Play",
      onclick: () => (this.request === null ? this.play() : this.pause()),
    });
    if (this.closest !== undefined) add("button", {textContent: "Closest approach", onclick: () => goTo(this.closest)});
    this.slider = add("input", {
      type: "range",
      max: this.times.length - 1,
      value: 0,
      ariaLabel: "Time",
      oninput: () => goTo(this.slider.valueAsNumber),
    });
    this.readout = add("output", {});
    section.prepend(bar);
  }

  describe(moment) {
    const gaps = this.gaps.map(({name, values}) => `gap to '${name}' ${brief(values[moment])}`);
    return [`time ${brief(this.times[moment])}`, ...gaps].join(", ");
  }

  play() {
    const last = this.times.length - 1;
    const [first, began] = [this.moment === last ? 0 : this.moment, performance.now()];
    const advance = () => {
      const steps = Math.floor((last * (performance.now() - began)) / (1000 * secondsOfReplay));
      this.show(Math.min(first + steps, last));
      if (this.moment === last) this.pause();
      else this.request = requestAnimationFrame(advance);
    };
    this.button.textContent = "Pause";
    advance();
  }

  pause() {
    cancelAnimationFrame(this.request);
    this.request = null;
    this.button.textContent = "Play";
  }

  show(moment) {
    this.slider.value = this.moment = moment;
    const collides = this.gaps.some(({values}) => !(values[moment] > 0));
    this.readout.classList.toggle("collides", collides);
    this.readout.textContent =
      unescaped(this.describe(moment)) +
      (moment === this.closest ? ". This is the closest approach" : "") +
      (collides ? ". Collision" : "");
    for (const {element, figure} of this.views) {
      const bodies = bodiesAt(figure, moment);
      if (bodies.length === 0) continue;
      const update = Object.fromEntries(axesOf(bodies[0]).map(axis => [axis, bodies.map(body => body[axis])]));
      Plotly.restyle(element, update, bodies.map((_, index) => figure.data.length + index));
    }
  }
}
