// Buttons, switches and choices.

import { h } from '../core/dom.js';
import { icon } from './art.js';

/**
 * Options: `kind` (a class, such as 'primary'), `icon`, `name` (for screen readers), `enabled`, `key`, and
 * `repeats` if both taps of a double tap count.
 * A button that is not enabled stays focusable, so that the keyboard does not lose its place when a turn ends.
 */
export function button(label, onclick, options = {}) {
  const enabled = options.enabled !== false;
  const attributes = {
    type: 'button',
    key: options.key || options.icon,
    class: { [options.kind || 'plain']: true },
    'aria-label': options.name,
    'aria-disabled': enabled ? null : true,
    'data-repeats': options.repeats,
    onclick: enabled ? () => onclick() : null,
  };
  return h('button.button', attributes, options.icon && icon(options.icon), label && h('span', label));
}

export function iconButton(iconName, name, onclick, enabled = true) {
  return button(null, onclick, { kind: 'bare', icon: iconName, name, enabled });
}

/** An icon button that is meant to be tapped several times running. */
export function repeatButton(iconName, name, onclick, enabled) {
  return button(null, onclick, { kind: 'bare', icon: iconName, name, enabled, repeats: true });
}

export function link(label, href, options = {}) {
  return h('a.button', { href, class: { [options.kind || 'plain']: true } },
    options.icon && icon(options.icon), h('span', label));
}

export function explained(label, line) {
  return h('span.explained', h('strong', label), line && h('small', line));
}

export function toggle(label, line, on, change) {
  return h('button.setting', { key: label, type: 'button', role: 'switch', 'aria-checked': on, onclick: () => change(!on) },
    explained(label, line), h('span.switch', on && icon('check')));
}

/** One of `choices`, each with a value, a label and perhaps a line that explains it. `change` gets the choice. */
export function choice(label, choices, value, change) {
  const chosen = choices.find((option) => option.value === value) || {};
  return h('div.setting.stacked', { key: label, role: 'radiogroup', 'aria-label': label },
    explained(label, chosen.line),
    h('div.segments', choices.map((option) => h('label',
      h('input', { type: 'radio', name: label, checked: option === chosen, onchange: () => change(option) }),
      h('span', option.label)))));
}

export function card(title, className, ...content) {
  return h(`section.card.${className}`, h('h2', title), content);
}

/** What to show in place of a Remote's data until it is there. */
export function waiting(remote) {
  return h('h1.empty', remote.error || 'One moment…');
}
