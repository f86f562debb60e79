// The reporter that `node:test` is started with. It hands each result on, with the titles of the groups around it.
const { Transform } = require("node:stream");

const titles = [];

module.exports = new Transform({
  writableObjectMode: true,
  transform({ type, data }, _, done) {
    if (type === "test:start") titles.splice(data.nesting, Infinity, data.name);
    if (["test:pass", "test:fail"].includes(type))
      module.exports.onResult([...titles.slice(0, data.nesting), data.name], data, type === "test:pass");
    done();
  },
});
