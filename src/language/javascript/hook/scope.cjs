// Evaluates one call, as tree.rs describes it.
const { Operation, isInstance, isObject } = require("./values.cjs");

// Thrown to give a call an event of its own.
class Answer {
  constructor(event) {
    this.event = event;
  }
}

const obstacle = (kind, subject) => new Answer({ fault: { obstacle: [kind, subject] } });

// A class, or a function in the older style of a class.
function needsNew(target, isMethod) {
  const text = Function.prototype.toString.call(target);
  if (/^class\b/.test(text)) return true;
  if (!target.prototype || /^(async\b|function\s*\*)/.test(text)) return false;
  const hasMethods = Object.getOwnPropertyNames(target.prototype).length > 1;
  if (/^[A-Z]/.test(target.name)) return hasMethods || /\bthis\b|\bnew\.target\b/.test(text);
  return !isMethod && (hasMethods || (/\bthis\.[\w$]+\s*=[^=]/.test(text) && !/\breturn\b/.test(text)));
}

// For a result that the program is to be given. Undefined for all but the simple operations that tree.rs lists.
function compute(symbol, operands) {
  let [left, right] = symbol === "neg" ? [0, ...operands] : operands;
  if (symbol === "len")
    return typeof left === "string"
      ? [...left].length
      : Array.isArray(left)
        ? left.length
        : isObject(left)
          ? Object.keys(left).length
          : left?.size;
  if (symbol === "str") return ["string", "bigint"].includes(typeof left) || Number.isSafeInteger(left) ? String(left) : undefined;
  if (typeof left === "string" && typeof right === "string") return symbol === "+" ? left + right : undefined;
  if (![left, right].every((one) => ["number", "bigint"].includes(typeof one))) return undefined;
  if (["/", "//", "%"].includes(symbol) && Number(right) === 0) return undefined;
  const isBig = [left, right].some((one) => typeof one === "bigint") && [left, right].every((one) => Number.isInteger(Number(one)));
  [left, right] = [left, right].map(isBig && symbol !== "/" ? BigInt : Number);
  const rest = () => ((left % right) * right < 0 ? (left % right) + right : left % right);
  const floor = () => (isBig ? (left - rest()) / right : Math.round((left - rest()) / right));
  const results = {
    "+": () => left + right,
    "-": () => left - right,
    "*": () => left * right,
    "/": () => left / right,
    "**": () => left ** right,
  };
  return { ...results, neg: results["-"], "%": rest, "//": floor }[symbol]?.();
}

// JavaScript's own operator.
function natively(symbol, operands) {
  const [left, right, third] = operands;
  const results = {
    "==": () => (left ?? null) === (right ?? null),
    "!=": () => !results["=="](),
    chain: () => natively(right, [left, third]) && (operands.length === 3 || natively(symbol, operands.slice(2))),
    in: () => right.has?.(left) ?? right.includes?.(left) ?? Object.hasOwn(right, left),
    not: () => !left,
    neg: () => -left,
    "~": () => ~left,
    "//": () => Math.floor(left / right),
    len: () => left.length,
    str: () => String(left),
  };
  return symbol in results ? results[symbol]() : new Function("left", "right", `return left ${symbol} right`)(left, right);
}

function operate(symbol, operands, isUsed) {
  const [first, second] = operands;
  const isScalar = ["number", "bigint", "string", "boolean"].includes(typeof second);
  if (isInstance(first) && (isScalar || operands.every(isInstance))) {
    if (symbol === "str") return String(first);
    if (["==", "!="].includes(symbol)) return new Operation(symbol, [first.equals?.(second) ?? first === second, true]);
    const size = symbol === "len" ? (first.size ?? first.length) : undefined;
    if (size !== undefined) return typeof size === "function" ? size.call(first) : size;
  }
  const result = (isUsed || symbol === "len") && !isInstance(first) ? compute(symbol, operands) : undefined;
  if (result === undefined && isUsed) throw new Operation(symbol, operands);
  return result ?? new Operation(symbol, operands);
}

function memberName(owner, names) {
  if (owner === null || owner === undefined) throw new Operation(".", [owner, names[0]]);
  return names.find((name) => name in Object(owner)) ?? names[0];
}

const fromTheEnd = (items, key) => (key < 0 && items?.at ? items.length + key : key);

function item(owner, key) {
  const items = typeof owner === "string" ? [...owner] : owner;
  const at = fromTheEnd(items, key);
  if (items instanceof Map && items.has(key)) return items.get(key);
  // What every object inherits, as "constructor", is no key of a dict.
  if (isInstance(items) ? at in items : Object.hasOwn(Object(items), at)) return items[at];
  throw new Operation("[]", [owner, key]);
}

function put(owner, key, value) {
  if (owner instanceof Map) owner.set(key, value);
  else if (Object(owner) === owner) owner[fromTheEnd(owner, key)] = value;
  else throw new Operation("[]", [owner, key]);
}

// An enum's variant and its contents.
const variant = (node) => (typeof node === "string" ? [node] : Object.entries(node)[0]);
const LEAVES = ["none", "bool", "text", "float", "int", "name", "lambda"];
const ownerOf = (part) => part.owner ?? part.function ?? "none";
const innerOf = (part) => (Array.isArray(part) ? part : (part.arguments ?? part.operands ?? [part.key ?? "none"]));

class Scope {
  own = new Map();
  undo = [];
  // The last argument that no number could hold, and whether a function was given fewer arguments than it has parameters.
  bigNumber = null;
  lacksArguments = false;

  constructor(program) {
    this.program = program;
  }

  async execute(statement) {
    const [kind, part] = variant(statement);
    if (kind === "evaluate") return void (await this.evaluate(part));
    if (kind === "update") return this.execute(part.otherwise);
    const [value, owner, key] = await this.all([part.value, part.owner ?? "none", part.key ?? "none"]);
    if (kind === "define") this.own.set(part.name, value);
    else if (kind === "set-global") this.setGlobal(part, value);
    else put(owner, kind === "set-item" ? key : memberName(owner, part.names), value);
  }

  async all(nodes) {
    const values = [];
    for (const node of nodes) values.push(await this.evaluate(node));
    return values;
  }

  async evaluate(node) {
    const [kind, part] = variant(node);
    if (LEAVES.includes(kind)) return this.leaf(kind, part, new Map());
    const owner = this.namelessOwner(part) ?? (await this.evaluate(ownerOf(part)));
    return this.combine(kind, part, owner, await this.all(innerOf(part)));
  }

  // A lambda's body, which awaits nothing. The program may pass it `undefined`, and is owed what an arrow function would give.
  evaluateInLambda(node, given) {
    const [kind, part] = variant(node);
    if (LEAVES.includes(kind)) return this.leaf(kind, part, given);
    const [owner, ...values] = [ownerOf(part), ...innerOf(part)].map((one) => this.evaluateInLambda(one, given));
    if (kind === "index") return owner instanceof Map ? owner.get(values[0]) : owner[fromTheEnd(owner, values[0])];
    if (kind === "operation") return compute(part.operator, values) ?? natively(part.operator, values);
    return this.combine(kind, part, owner, values);
  }

  // `given` has the arguments of the lambdas around it.
  leaf(kind, part, given) {
    if (kind === "none") return null;
    if (kind === "bool" || kind === "text") return part;
    if (kind === "float") return Number(part);
    if (kind === "int") return this.whole(part);
    if (kind === "lambda") {
      const bound = (values) => new Map([...given, ...part.parameters.map((name, at) => [name, values[at]])]);
      const lambda = (...values) => this.evaluateInLambda(part.body, bound(values));
      return Object.defineProperty(lambda, "length", { value: part.parameters.length });
    }
    const variables = [given, this.own].find((known) => known.has(part[0]));
    return variables ? variables.get(part[0]) : this.named(part);
  }

  combine(kind, part, owner, values) {
    if (kind === "list") return values;
    if (kind === "set") return new Set(values);
    if (kind === "map") return Object.fromEntries(values.flatMap((key, index) => (index % 2 ? [] : [[key, values[index + 1]]])));
    if (kind === "index") return item(owner, values[0]);
    if (kind === "operation") return operate(part.operator, values, part.is_used);
    if (kind === "invoke" && typeof owner !== "function") throw new Operation("()", [owner]);
    if (kind === "invoke") return this.call(owner, values);
    if (kind === "call") {
      const target = this.program.find(part.names, (value) => typeof value === "function");
      // No literal writes a date. One that the call itself looks at is a class that the student had to write.
      if (!target && part.is_used && part.names[0] === "Date") return new Date(...values);
      return !target && part.otherwise
        ? operate(part.otherwise, values, part.is_used)
        : this.call(target ?? this.missing(part.names[0]), values);
    }
    const name = memberName(owner, part.names);
    const member = owner instanceof Map && !(name in owner) ? owner.get(name) : owner[name];
    if (kind === "attribute") return member;
    if (typeof member === "function") return this.call(member, values, owner);
    const wanted = `${typeof owner === "function" ? owner.name : (owner.constructor?.name ?? "Object")}.${name}`;
    throw typeof owner === "string" || Array.isArray(owner)
      ? obstacle("library-method", wanted)
      : new Answer({ "no-such-function": wanted });
  }

  // The object that the module exports without a name, if the program lacks the one whose member is wanted.
  namelessOwner({ owner, names }) {
    if (!owner?.name || !names || this.own.has(owner.name[0]) || this.program.find(owner.name, (found) => found !== undefined))
      return undefined;
    const whole = this.program.defaultExport();
    return typeof whole === "object" && names.some((name) => name in Object(whole) && !(name in {})) ? whole : undefined;
  }

  whole(digits) {
    if (Number.isFinite(Number(digits)) && BigInt(Number(digits)) === BigInt(digits)) return Number(digits);
    this.bigNumber = BigInt(digits);
    return this.bigNumber;
  }

  named(names) {
    const value = this.program.find(names, (found) => found !== undefined);
    if (value !== undefined) return value;
    return names.some((name) => this.program.isVariable(name)) ? null : this.missing(names[0]);
  }

  missing(name) {
    if (!this.program.nameless()) throw new Answer({ "no-such-function": name });
    return this.program.nameless();
  }

  call(target, values, owner) {
    this.lacksArguments = values.length < target.length;
    return needsNew(target, owner !== undefined) ? new target(...values) : target.apply(owner, values);
  }

  setGlobal({ names, is_read }, value) {
    let name;
    try {
      name = this.own.has(names[0]) ? undefined : names.find(this.program.isVariable);
    } catch (notLoaded) {
      if (!is_read) throw notLoaded;
    }
    if (name === undefined) return void this.own.set(names[0], value);
    const old = this.program.get(name);
    try {
      this.program.set(name, value);
      this.undo.unshift(() => this.program.set(name, old));
    } catch {
      if (is_read) this.own.set(names[0], value);
      else if (!Object.is(old, value)) this.refill(name, old, value);
    }
  }

  // A `const` keeps its array or object, which can still be given other contents.
  refill(name, old, value) {
    const kind = (one) => Object.getPrototypeOf(one ?? 0);
    if (kind(old) !== kind(value) || ![Array.prototype, Object.prototype].includes(kind(old)) || Object.isFrozen(old))
      throw obstacle("constant", name);
    const fill = (contents) => {
      for (const key of Object.keys(old)) delete old[key];
      if (Array.isArray(old)) old.length = 0;
      Object.assign(old, contents);
    };
    const before = { ...old };
    this.undo.unshift(() => fill(before));
    fill(value);
  }
}

module.exports = { Answer, Scope, obstacle };
