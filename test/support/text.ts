export const times = (count, text, between = '\n') =>
  Array.from({ length: count }, (_, index) => text(index)).join(between);
