// Sets the name and the instruction as large as their room allows. Names, hints, fonts and screens differ too much
// for fixed sizes, so the style sheet offers a few steps and the first that fits is taken.

const STEPS = 6;
const MOST_NAME_HEIGHT = 4.8; // In rem: one line at the largest size, or two at a middling one.

/** Call after drawing. Measuring is slow on an old tablet, so it is done only if the words or their room changed. */
export function fitOrders() {
  const orders = document.querySelector('.board .orders');
  if (!orders) return;
  const sky = orders.parentNode;
  const circumstances = () => `${sky.clientWidth} ${sky.clientHeight} ${orders.textContent}`;
  if (orders.fittedTo === circumstances()) return;
  const name = orders.querySelector('h1');
  const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
  orders.setAttribute('data-fit', 0);
  shrink(name, () => name.scrollWidth <= name.clientWidth && name.offsetHeight <= MOST_NAME_HEIGHT * rem);
  shrink(orders, () => orders.offsetHeight <= sky.clientHeight + 1);
  orders.fittedTo = circumstances();
}

function shrink(element, fits) {
  for (let step = 0; step < STEPS; step += 1) {
    element.setAttribute('data-fit', step);
    if (fits()) return;
  }
}
