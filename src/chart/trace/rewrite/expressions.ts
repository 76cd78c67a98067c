import type * as Babel from "@babel/types";
import { Builder, type Syntax } from "./nodes.js";

type Chained = Babel.OptionalMemberExpression | Babel.OptionalCallExpression;
type Access = Babel.MemberExpression | Babel.OptionalMemberExpression;

/** Turns each operator, access and call into a call of the runtime. */
export abstract class ExpressionRewriter extends Builder {
  protected abstract function(node: Babel.Function): void;
  protected abstract class(node: Babel.Class): void;

  expression(node: Babel.Node): Syntax {
    const { t } = this;
    const lazily = (part: Babel.Node) => this.lambda(this.expression(part));
    switch (node.type) {
      case "Identifier":
        if (node.name === "arguments") return this.op(node, "born", node);
        return this.assigned.has(node.name) ? this.op(node, "read", this.cellOf(node.name), node) : node;
      case "TemplateLiteral": {
        const pieces = node.quasis.flatMap(({ value }, index) => {
          const hole = node.expressions[index];
          return [value.cooked ?? "", ...(hole ? [this.expression(hole)] : [])];
        });
        return node.expressions.length === 0 ? node : this.op(node, "text", ...pieces);
      }
      case "TaggedTemplateExpression": {
        const strings = t.identifier("strings");
        const blanks = t.templateLiteral(
          node.quasi.quasis,
          node.quasi.expressions.map(() => t.numericLiteral(0)),
        );
        const first = t.taggedTemplateExpression(this.lambda(strings, strings), blanks);
        return this.call(
          node,
          node.tag,
          t.arrayExpression([first, ...node.quasi.expressions.map((one) => this.expression(one))]),
        );
      }
      case "ArrayExpression":
        return this.op(node, "born", this.items(node.elements));
      case "ObjectExpression":
        return this.object(node);
      case "MemberExpression":
        if (node.object.type === "Super") return node;
        return this.op(node.property, "get", this.expression(node.object), this.key(node));
      case "OptionalMemberExpression":
      case "OptionalCallExpression":
        return this.chain(node, (value) => value);
      case "CallExpression":
        return this.callExpression(node, false);
      case "NewExpression":
        return this.op(node, "construct", this.expression(node.callee), this.items(node.arguments));
      case "BinaryExpression":
        return this.binary(node, node.operator, this.expression(node.left), this.expression(node.right));
      case "LogicalExpression":
        return this.op(node, node.operator, this.expression(node.left), lazily(node.right));
      case "ConditionalExpression":
        return this.op(
          node,
          "branch",
          this.expression(node.test),
          lazily(node.consequent),
          lazily(node.alternate),
        );
      case "UnaryExpression":
        return this.unary(node);
      case "UpdateExpression":
        return this.update(node);
      case "AssignmentExpression":
        return this.assignment(node);
      case "SequenceExpression":
        return t.sequenceExpression(node.expressions.map((one) => this.expression(one)));
      case "ParenthesizedExpression":
        return this.expression(node.expression);
      case "ArrowFunctionExpression":
      case "FunctionExpression":
        this.function(node);
        return node;
      case "ClassExpression":
        this.class(node);
        return node;
      case "PrivateName":
        return t.stringLiteral(`#${node.id.name}`);
      case "AwaitExpression":
        return t.awaitExpression(this.expression(node.argument));
      default:
        return node as Syntax;
    }
  }

  private items(nodes: readonly (Babel.Node | null)[]): Babel.ArrayExpression {
    const item = (node: Babel.Node) =>
      node.type === "SpreadElement"
        ? this.t.spreadElement(this.op(node, "items", this.expression(node.argument)))
        : this.expression(node);
    return this.t.arrayExpression(nodes.map((node) => node && item(node)));
  }

  private key({ computed, property }: Access): Syntax {
    return !computed && property.type === "Identifier"
      ? this.t.stringLiteral(property.name)
      : this.expression(property);
  }

  private propertyKey({ computed, key }: Babel.ObjectProperty): Syntax {
    return !computed && key.type === "Identifier" ? this.t.stringLiteral(key.name) : this.expression(key);
  }

  private object(node: Babel.ObjectExpression): Syntax {
    const pieces: Syntax[] = [];
    let fixed: Babel.ObjectExpression | undefined;
    for (const property of node.properties) {
      if (property.type === "SpreadElement" || (property.type === "ObjectProperty" && property.computed)) {
        fixed = undefined;
        pieces.push(
          property.type === "SpreadElement"
            ? this.expression(property.argument)
            : this.op(property, "entry", this.propertyKey(property), this.expression(property.value)),
        );
        continue;
      }
      if (property.type === "ObjectMethod") this.function(property);
      else Object.assign(property, { value: this.expression(property.value), shorthand: false });
      if (!fixed) pieces.push((fixed = this.t.objectExpression([])));
      fixed.properties.push(property);
    }
    const isFixed = pieces.length === 0 || (pieces.length === 1 && fixed);
    return isFixed ? this.op(node, "born", fixed ?? node) : this.op(node, "combine", ...pieces);
  }

  /** A call whose result is `unused` is a statement of its own. */
  protected callExpression(node: Babel.CallExpression, unused: boolean): Syntax {
    const { t } = this;
    const copied = this.copiedMap(node);
    if (copied) return copied;
    const parameters = this.items(node.arguments);
    if (node.callee.type !== "Super" && node.callee.type !== "Import")
      return this.call(node, node.callee, parameters, unused);
    return t.callExpression(node.callee, [t.spreadElement(parameters)]);
  }

  private call(node: Babel.Node, callee: Babel.Node, parameters: Syntax, unused = false): Syntax {
    if (callee.type !== "MemberExpression") {
      // An imported function is called as `(0, module.name)()`, and only its name has a position.
      const at = callee.type === "SequenceExpression" ? callee.expressions.at(-1) : callee;
      return this.op(
        at?.loc ? at : node,
        "call",
        this.expression(callee),
        this.t.identifier("undefined"),
        parameters,
        unused,
      );
    }
    if (callee.object.type === "Super")
      return this.op(node, "call", callee, this.t.thisExpression(), parameters);
    const at = callee.property.loc ? callee.property : node;
    return this.op(at, "invoke", this.expression(callee.object), this.key(callee), parameters, unused);
  }

  /**
   * `cdk8s import` copies each map with `Object.entries(map).reduce((r, i) => i[1] === undefined ? r : { ...r, [i[0]]: f(i) }, {})`.
   * Followed step by step that gives the same objects, but templates that nobody can read.
   */
  private copiedMap({ callee, arguments: [reducer, initial] }: Babel.CallExpression): Syntax | undefined {
    const { t } = this;
    const isItem = (node: Babel.Node, index: number) =>
      t.isMemberExpression(node) &&
      t.isIdentifier(node.object, { name: "i" }) &&
      t.isNumericLiteral(node.property, { value: index });
    const isTotal = (node: Babel.Node) => t.isIdentifier(node, { name: "r" });
    if (!t.isMemberExpression(callee) || !t.isIdentifier(callee.property, { name: "reduce" }))
      return undefined;
    if (!t.isCallExpression(callee.object) || !t.matchesPattern(callee.object.callee, "Object.entries"))
      return undefined;
    if (!t.isObjectExpression(initial) || initial.properties.length > 0) return undefined;
    if (!t.isArrowFunctionExpression(reducer) || !t.isConditionalExpression(reducer.body)) return undefined;
    const { test, consequent, alternate } = reducer.body;
    if (
      !t.isBinaryExpression(test, { operator: "===" }) ||
      !isItem(test.left, 1) ||
      !(
        t.isIdentifier(test.right, { name: "undefined" }) ||
        t.isUnaryExpression(test.right, { operator: "void" })
      )
    )
      return undefined;
    const [spread, added, ...more] = t.isObjectExpression(alternate) ? alternate.properties : [];
    const [map] = callee.object.arguments;
    if (
      !map ||
      !isTotal(consequent) ||
      !t.isSpreadElement(spread) ||
      !isTotal(spread.argument) ||
      more.length > 0
    )
      return undefined;
    if (!t.isObjectProperty(added) || !isItem(added.key, 0)) return undefined;
    const convert = t.arrowFunctionExpression([t.identifier("i")], added.value as Syntax);
    return this.op(callee, "definedValues", this.expression(map), this.expression(convert));
  }

  /** `rest` gets the value of a link in an optional chain, and is skipped with all after it. */
  private chain(node: Babel.Node, rest: (value: Syntax) => Syntax): Syntax {
    if (node.type !== "OptionalMemberExpression" && node.type !== "OptionalCallExpression")
      return rest(this.expression(node));
    const unlessNil = (link: Chained | Access, value: Syntax, next: (value: Syntax) => Syntax) => {
      const held = this.temporary();
      return link.optional ? this.op(link, "chain", value, this.lambda(next(held), held)) : next(value);
    };
    const objectOf = (access: Access, next: (object: Syntax) => Syntax) =>
      this.chain(access.object, (object) => unlessNil(access, object, next));
    if (node.type === "OptionalMemberExpression")
      return objectOf(node, (object) => rest(this.op(node.property, "get", object, this.key(node))));

    const { callee } = node;
    const callOn = (code: Syntax, self: Syntax) =>
      unlessNil(node, code, (known) => rest(this.op(node, "call", known, self, this.items(node.arguments))));
    if (callee.type !== "MemberExpression" && callee.type !== "OptionalMemberExpression")
      return this.chain(callee, (code) => callOn(code, this.t.identifier("undefined")));
    return objectOf(callee, (object) =>
      node.optional
        ? this.once(object, (self) => callOn(this.op(callee.property, "get", self, this.key(callee)), self))
        : rest(this.op(callee.property, "invoke", object, this.key(callee), this.items(node.arguments))),
    );
  }

  private binary(
    at: Babel.Node,
    operator: Babel.BinaryExpression["operator"],
    left: Syntax,
    right: Syntax,
  ): Syntax {
    const [a, b] = [this.t.identifier("a"), this.t.identifier("b")];
    return this.op(
      at,
      "binary",
      operator,
      left,
      right,
      this.lambda(this.t.binaryExpression(operator, a, b), a, b),
    );
  }

  private unary(node: Babel.UnaryExpression): Syntax {
    const { t } = this;
    const { operator, argument } = node;
    if (operator === "delete") {
      if (argument.type === "MemberExpression")
        return this.op(node, "remove", this.expression(argument.object), this.key(argument));
      if (argument.type !== "OptionalMemberExpression") return node;
      const held = this.temporary();
      const remove = this.lambda(this.op(node, "remove", held, this.key(argument)), held);
      return this.chain(argument.object, (object) => this.op(node, "chain", object, remove));
    }
    let operand = this.expression(argument);
    if (operator === "void" || t.isNumericLiteral(argument)) return t.unaryExpression(operator, operand);
    if (operator === "typeof" && argument.type === "Identifier") {
      // The name may not be declared.
      const isMissing = t.binaryExpression(
        "===",
        t.unaryExpression("typeof", argument),
        t.stringLiteral("undefined"),
      );
      if (!this.assigned.has(argument.name))
        operand = t.conditionalExpression(isMissing, t.identifier("undefined"), operand);
    }
    const value = t.identifier("value");
    return this.op(node, "unary", operator, operand, this.lambda(t.unaryExpression(operator, value), value));
  }

  /** Gives `use` a way to read and to write a variable or a property, whose object and key are computed once. */
  private place(
    target: Babel.Node,
    use: (read: () => Syntax, write: (value: Syntax) => Syntax) => Syntax,
  ): Syntax {
    if (target.type !== "MemberExpression")
      return use(
        () => this.expression(target),
        (value) => this.assign(target, value),
      );
    return this.once(this.expression(target.object), (object) =>
      this.once(this.key(target), (key) =>
        use(
          () => this.op(target, "get", object, key),
          (value) => this.op(target, "set", object, key, value),
        ),
      ),
    );
  }

  private update(node: Babel.UpdateExpression): Syntax {
    const step = (value: Syntax) =>
      this.binary(node, "-", value, this.t.valueToNode(node.operator === "++" ? -1 : 1));
    return this.place(node.argument, (read, write) =>
      node.prefix
        ? write(step(read()))
        : this.once(read(), (old) => this.t.sequenceExpression([write(step(old)), old])),
    );
  }

  private assignment(node: Babel.AssignmentExpression): Syntax {
    const [operator, value] = [node.operator.slice(0, -1), this.expression(node.right)];
    if (operator === "") return this.assign(node.left, value);
    return this.place(node.left, (read, write) =>
      operator === "&&" || operator === "||" || operator === "??"
        ? this.op(node, operator, read(), this.lambda(write(value)))
        : write(this.binary(node, operator as Babel.BinaryExpression["operator"], read(), value)),
    );
  }

  protected assign(target: Babel.Node, value: Syntax): Syntax {
    const { t } = this;
    if (target.type === "Identifier")
      return t.assignmentExpression(
        "=",
        target,
        this.op(target, "write", this.cellOf(target.name), value, target),
      );
    if (target.type === "MemberExpression") {
      if (target.object.type === "Super") return t.assignmentExpression("=", target, value);
      return this.op(target, "set", this.expression(target.object), this.key(target), value);
    }
    return this.once(value, (whole) => {
      const steps = this.destructure(target, whole, (leaf, part) =>
        t.expressionStatement(this.assign(leaf, part)),
      );
      return t.callExpression(this.lambda([...steps, t.returnStatement(whole)]), []);
    });
  }

  /** The statements that take a value apart. `bind` makes the one for each name or property in the pattern. */
  protected destructure(
    pattern: Babel.Node,
    value: Syntax,
    bind: (leaf: Babel.Node, value: Syntax) => Babel.Statement,
  ): Babel.Statement[] {
    const { t } = this;
    const into = (inner: Babel.Node, part: Syntax) => this.destructure(inner, part, bind);
    const whole = this.temporary();
    if (pattern.type === "AssignmentPattern")
      return into(
        pattern.left,
        this.op(pattern, "orDefault", value, this.lambda(this.expression(pattern.right))),
      );
    if (pattern.type === "ArrayPattern") {
      const items = pattern.elements.flatMap((item, index) => {
        if (item?.type === "RestElement")
          return into(item.argument, this.op(item, "slice", whole, t.numericLiteral(index)));
        return item ? into(item, this.op(item, "get", whole, t.numericLiteral(index))) : [];
      });
      return [this.declare("const", whole, this.op(pattern, "list", value)), ...items];
    }
    if (pattern.type !== "ObjectPattern") return [bind(pattern, value)];

    const keys: Syntax[] = [];
    const fields = pattern.properties.flatMap((property) => {
      if (property.type === "RestElement")
        return into(property.argument, this.op(property, "rest", whole, t.arrayExpression([...keys])));
      const key = property.computed ? this.temporary() : this.propertyKey(property);
      keys.push(key);
      const computed = t.isIdentifier(key) ? [this.declare("const", key, this.propertyKey(property))] : [];
      return [...computed, ...into(property.value, this.op(property, "get", whole, key))];
    });
    return [this.declare("const", whole, value), ...fields];
  }
}
