// Ink calls `Promise.withResolvers`, which Node 20 lacks.
if (!('withResolvers' in Promise)) {
  Object.assign(Promise, {
    withResolvers(): object {
      const settlers = {};
      const promise = new Promise((resolve, reject) => Object.assign(settlers, { resolve, reject }));
      return { promise, ...settlers };
    },
  });
}
