// Views are functions that describe the page with h(); render() changes only what differs, so that focus,
// scrolling and animations survive. Strings only ever become text nodes: a name can never be markup.

const SVG = 'http://www.w3.org/2000/svg';
const XLINK = 'http://www.w3.org/1999/xlink';
const TEXT = '#text';
const LIVE_PROPERTIES = ['value', 'checked'];
const NOT_ATTRIBUTES = ['key', 'class', 'mounted'];
const NO_PROPS = {};

/**
 * Describe an element: h('button.primary', {onclick}, 'Stand'). The properties may be left out.
 * `key` tells siblings apart, `class` maps names to whether they apply, `mounted` is called once with the
 * new element and `on...` are listeners. The rest are attributes; null and false leave one off.
 */
export function h(selector, ...rest) {
  const props = areProps(rest[0]) ? rest.shift() : NO_PROPS;
  const identity = props.key === undefined ? selector : `${selector}:${props.key}`;
  return { selector, identity, props, children: flatten(rest) };
}

/** Make `parent` hold what `views` describe. */
export function render(parent, views) {
  const created = [];
  const focused = document.activeElement;
  patchChildren(parent, flatten([views]), created);
  // An element loses the focus when it is moved among its siblings.
  if (focused !== document.activeElement && parent.contains(focused)) focused.focus();
  created.filter((view) => view.props.mounted).forEach((view) => view.props.mounted(view.node));
}

function areProps(value) {
  return Boolean(value) && typeof value === 'object' && !Array.isArray(value) && !value.identity;
}

function flatten(items, views = []) {
  for (const item of items) {
    if (Array.isArray(item)) flatten(item, views);
    else if (item === '') continue;
    else if (typeof item === 'string' || typeof item === 'number') views.push({ identity: TEXT, text: String(item) });
    else if (item) views.push(item);
  }
  return views;
}

function patchChildren(parent, views, created) {
  const shown = parent.views || [];
  // Nearly always the same children in the same order, which need no matching or moving.
  const same = shown.length === views.length && views.every((view, index) => view.identity === shown[index].identity);
  const before = same ? shown : match(parent, shown, views);
  let next = same ? null : parent.firstChild;
  views.forEach((view, index) => {
    view.node = before[index] ? before[index].node : create(parent, view, created);
    if (view.identity !== TEXT) patchElement(view, before[index], created);
    else if (before[index] && before[index].text !== view.text) view.node.data = view.text;
    if (same) return;
    if (view.node === next) next = next.nextSibling;
    else parent.insertBefore(view.node, next);
  });
  parent.views = views;
}

/** For each view, the shown one that it carries on from, or null. The others are taken off the page. */
function match(parent, shown, views) {
  const unused = shown.slice();
  const before = views.map((view) => {
    const index = unused.findIndex((old) => old.identity === view.identity);
    return index < 0 ? null : unused.splice(index, 1)[0];
  });
  unused.forEach((old) => parent.removeChild(old.node));
  return before;
}

function create(parent, view, created) {
  if (view.identity === TEXT) return document.createTextNode(view.text);
  created.push(view);
  const tag = view.selector.split('.')[0];
  return tag === 'svg' || parent.namespaceURI === SVG ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function patchElement(view, old, created) {
  const { node, props } = view;
  const before = old ? old.props : NO_PROPS;
  view.classes = old && !props.class && !before.class ? old.classes : classesOf(view);
  if (view.classes !== (old ? old.classes : '')) node.setAttribute('class', view.classes);
  for (const name in before) if (!(name in props)) setProp(node, name, null, before[name]);
  for (const name in props) setProp(node, name, props[name], before[name]);
  patchChildren(node, view.children, created);
}

function classesOf({ selector, props }) {
  const chosen = props.class || NO_PROPS;
  return selector.split('.').slice(1).concat(Object.keys(chosen).filter((name) => chosen[name])).join(' ');
}

function setProp(node, name, value, previous) {
  if (LIVE_PROPERTIES.includes(name)) {
    if (node[name] !== value) node[name] = value;
  } else if (value === previous || NOT_ATTRIBUTES.includes(name)) {
    return;
  } else if (name.startsWith('on')) {
    if (previous) node.removeEventListener(name.slice(2), previous);
    if (value) node.addEventListener(name.slice(2), value, { passive: false });
  } else if (value === null || value === undefined || (value === false && !name.startsWith('aria-'))) {
    node.removeAttribute(name);
  } else if (name === 'xlink:href') {
    node.setAttributeNS(XLINK, name, value);
  } else {
    node.setAttribute(name, value);
  }
}
