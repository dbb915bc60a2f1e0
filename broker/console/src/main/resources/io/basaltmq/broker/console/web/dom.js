// Builds elements. A string only ever becomes a text node, so nothing that a client sent is markup.

function build(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name, value);
    } else if (value != null) {
      element.setAttribute(name, value);
    }
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child != null && child !== false);

/** An attribute that is a function listens to the event of its name. */
export const html = (tag, attributes = {}, ...children) =>
  build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  build(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);

/**
 * Gives the parent these children, changing only what differs, so that a refresh keeps the focus,
 * the selection and the scroll position. An element that stays keeps its old listeners.
 */
export function show(parent, ...children) {
  const fresh = present(children).map((child) => (child instanceof Node ? child : new Text(child)));
  fresh.forEach((node, at) => {
    const old = parent.childNodes[at];
    if (!old) {
      parent.append(node);
    } else if (old.nodeName !== node.nodeName) {
      old.replaceWith(node);
    } else if (!old.isEqualNode(node)) {
      patch(old, node);
    }
  });
  while (parent.childNodes.length > fresh.length) {
    parent.lastChild.remove();
  }
}

function patch(old, fresh) {
  if (old instanceof Text) {
    old.data = fresh.data;
    return;
  }
  for (const name of old.getAttributeNames().filter((name) => !fresh.hasAttribute(name))) {
    old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    old.setAttribute(name, value);
  }
  show(old, ...fresh.childNodes);
}
