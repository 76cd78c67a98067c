import type * as Babel from "@babel/types";
import { RUNTIME } from "../calls.js";
import { ExpressionRewriter } from "./expressions.js";
import { assignedIn, Builder, walkSyntax, type Syntax } from "./nodes.js";

/** Rewrites a module in place, after TypeScript and `import` are gone from it. */
export function rewriteProgram(t: typeof Babel, program: Babel.Program): void {
  const rewriter = new StatementRewriter(t, assignedIn(t, program));
  // A name that is assigned to but never declared still finds a cell here.
  program.body = [
    ...rewriter.cells(program, rewriter.assigned),
    t.blockStatement(rewriter.scope(program, program.body, [])),
  ];
}

/** Turns each statement that branches, loops or jumps into a call of the runtime, with its parts as functions. */
class StatementRewriter extends ExpressionRewriter {
  /** Whether the function that is being rewritten has a `return` inside another statement. */
  private returnsEarly = false;

  private target(kind: "return" | "break" | "continue", label = ""): Babel.Identifier {
    return this.t.identifier(`${RUNTIME}$${kind}$${label}`);
  }

  /** The body of a function or module: its `var`s come first, and `parameters` bind names of their own. */
  scope(at: Babel.Node, body: readonly Babel.Statement[], parameters: readonly string[]): Babel.Statement[] {
    const { t } = this;
    const vars = new Set<string>();
    for (const statement of body) {
      walkSyntax(t, statement, (node) => {
        if (node.type === "VariableDeclaration" && node.kind === "var")
          this.namesIn(node).forEach((name) => vars.add(name));
        return !t.isFunction(node);
      });
    }
    const hoisted = [...vars].filter((name) => !parameters.includes(name));
    return [
      ...hoisted.map((name) => this.declare("let", t.identifier(name))),
      ...this.cells(at, hoisted),
      t.blockStatement(this.statements(at, body, true)),
    ];
  }

  private statements(at: Babel.Node, body: readonly Babel.Statement[], isTop = false): Babel.Statement[] {
    const declared = body.flatMap((node) =>
      this.t.isDeclaration(node) && !this.t.isVariableDeclaration(node, { kind: "var" })
        ? this.namesIn(node)
        : [],
    );
    return [...this.cells(at, declared), ...body.flatMap((node) => this.statement(node, isTop))];
  }

  private thunk(node: Babel.Statement): Syntax {
    return this.lambda(this.statements(node, node.type === "BlockStatement" ? node.body : [node]));
  }

  private bind(
    kind: "const" | "let",
    pattern: Babel.Node,
    value: Syntax,
    isParameter = false,
  ): Babel.Statement[] {
    return this.destructure(pattern, value, (leaf, part) => {
      const name = leaf as Babel.Identifier;
      const keepsItsName = this.t.isFunction(part) || this.t.isClass(part) || this.t.isLiteral(part);
      return this.declare(
        kind,
        name,
        keepsItsName ? part : this.op(leaf, "named", name.name, part, isParameter),
      );
    });
  }

  private statement(node: Babel.Statement, isTop = false, labels: readonly string[] = []): Babel.Statement[] {
    const { t } = this;
    const run = (code: Syntax) => [t.expressionStatement(code)];
    const escapable = (code: Babel.Statement[], label?: string) =>
      run(this.op(node, "block", this.lambda(code, this.target("break", label))));
    switch (node.type) {
      case "ExpressionStatement":
        return run(
          t.isCallExpression(node.expression)
            ? this.callExpression(node.expression, true)
            : this.expression(node.expression),
        );
      case "VariableDeclaration":
        return node.declarations.flatMap(({ id, init }) => {
          if (node.kind === "var") return init ? run(this.assign(id, this.expression(init))) : [];
          return this.bind(
            node.kind === "let" ? "let" : "const",
            id,
            init ? this.expression(init) : t.identifier("undefined"),
          );
        });
      case "FunctionDeclaration":
        this.function(node);
        return [node];
      case "ClassDeclaration":
        this.class(node);
        return [node];
      case "BlockStatement":
        return [t.blockStatement(this.statements(node, node.body))];
      case "IfStatement": {
        const sides = [node.consequent, node.alternate ?? []].flat().map((side) => this.thunk(side));
        return run(this.op(node, "branch", this.expression(node.test), ...sides));
      }
      case "ReturnStatement": {
        const value = node.argument ? this.expression(node.argument) : t.identifier("undefined");
        this.returnsEarly ||= !isTop;
        return isTop ? [t.returnStatement(value)] : run(this.op(node, "jump", this.target("return"), value));
      }
      case "BreakStatement":
        return run(this.op(node, "jump", this.target("break", node.label?.name)));
      case "ContinueStatement":
        return run(this.op(node, "jump", this.target("continue", node.label?.name)));
      case "ThrowStatement":
        return run(this.op(node, "raise", this.expression(node.argument)));
      case "TryStatement":
        return this.attempt(node);
      case "LabeledStatement":
        return escapable(this.statement(node.body, false, [...labels, node.label.name]), node.label.name);
      case "SwitchStatement": {
        const tests = node.cases.map(({ test }) =>
          test ? this.lambda(this.expression(test)) : t.nullLiteral(),
        );
        const bodies = node.cases.map((one) => this.lambda(this.statements(one, one.consequent)));
        return escapable(
          run(
            this.op(
              node,
              "cases",
              this.expression(node.discriminant),
              t.arrayExpression(tests),
              t.arrayExpression(bodies),
            ),
          ),
        );
      }
      case "ForOfStatement":
      case "ForInStatement": {
        const [item, { left }] = [this.temporary(), node];
        const declaration = left.type === "VariableDeclaration" ? left : undefined;
        const pattern = declaration?.declarations[0]?.id ?? left;
        const binding =
          declaration && declaration.kind !== "var"
            ? [...this.cells(node, this.namesIn(pattern)), ...this.bind("let", pattern, item)]
            : run(this.assign(pattern, item));
        const body = this.lambda([...binding, this.round(node, labels)], item);
        return escapable(
          run(
            this.op(
              node,
              node.type === "ForOfStatement" ? "forOf" : "forIn",
              this.expression(node.right),
              body,
            ),
          ),
        );
      }
      case "ForStatement":
        return escapable(this.counting(node, labels) ?? this.forLoop(node, labels));
      case "WhileStatement":
      case "DoWhileStatement":
        return escapable([
          {
            ...node,
            test: this.op(node.test, "decided", this.expression(node.test)),
            body: this.round(node, labels),
          },
        ]);
      default:
        return [node];
    }
  }

  /** One round of a loop, which `continue` ends. */
  private round({ body }: Babel.Loop, labels: readonly string[]): Babel.Statement {
    const own = this.target("continue");
    const aliases = labels.map((label) => this.declare("const", this.target("continue", label), own));
    return this.t.expressionStatement(
      this.op(
        body,
        "block",
        this.lambda([...aliases, this.t.blockStatement(this.statements(body, [body]))], own),
      ),
    );
  }

  /** `for (let i = a; i < b; i++)`, which Helm can follow whatever `b` is. */
  private counting(node: Babel.ForStatement, labels: readonly string[]): Babel.Statement[] | undefined {
    const { t } = this;
    const { init, test, update, body } = node;
    const [first, ...others] = t.isVariableDeclaration(init, { kind: "let" }) ? init.declarations : [];
    if (!first?.init || others.length > 0 || !t.isIdentifier(first.id)) return undefined;
    const { name } = first.id;
    const addsOne = t.isUpdateExpression(update, { operator: "++" })
      ? t.isIdentifier(update.argument, { name })
      : t.isAssignmentExpression(update, { operator: "+=" }) &&
        t.isIdentifier(update.left, { name }) &&
        t.isNumericLiteral(update.right, { value: 1 });
    if (!addsOne || !t.isBinaryExpression(test) || !["<", "<="].includes(test.operator)) return undefined;
    const mentioned = new Set<string>();
    walkSyntax(t, test.right, (part) => !t.isIdentifier(part) || mentioned.add(part.name).size > 0);
    const hasItsOwn = (inner: Babel.Node) =>
      t.isForStatement(inner) &&
      t.isVariableDeclaration(inner.init, { kind: "let" }) &&
      this.namesIn(inner.init).includes(name);
    if (
      !t.isIdentifier(test.left, { name }) ||
      mentioned.has(name) ||
      assignedIn(t, body, hasItsOwn).has(name)
    )
      return undefined;
    const index = this.temporary();
    const round = this.lambda(
      [...this.cells(node, [name]), ...this.bind("let", first.id, index), this.round(node, labels)],
      index,
    );
    const end = this.lambda(this.expression(test.right));
    return [
      t.expressionStatement(
        this.op(node, "count", this.expression(first.init), end, test.operator === "<=", round),
      ),
    ];
  }

  private forLoop(node: Babel.ForStatement, labels: readonly string[]): Babel.Statement[] {
    const { t } = this;
    const { init, test, update } = node;
    const start = init ? [t.isVariableDeclaration(init) ? init : t.expressionStatement(init)] : [];
    const names = t.isVariableDeclaration(init, { kind: "let" }) ? this.namesIn(init) : [];
    // Each round keeps its own copy of the variables, for the functions that it makes.
    const held = names.map((name) => [t.identifier(name), this.temporary()] as const);
    const copies = held.map(([name, copy]) => t.variableDeclarator(name, copy));
    const loop = t.forStatement(
      copies.length > 0 ? t.variableDeclaration("let", copies) : null,
      test && this.op(test, "decided", this.expression(test)),
      update && this.expression(update),
      this.round(node, labels),
    );
    return [
      ...this.statements(node, start),
      ...held.map(([name, copy]) => this.declare("const", copy, name)),
      loop,
    ];
  }

  private attempt(node: Babel.TryStatement): Babel.Statement[] {
    const { t } = this;
    const { block, handler, finalizer } = node;
    let code = this.statements(block, block.body);
    if (handler) {
      const [thrown, { param }] = [this.temporary(), handler];
      const binding = param
        ? [...this.cells(handler, this.namesIn(param)), ...this.bind("let", param, thrown)]
        : [];
      const handle = this.lambda([...binding, ...this.statement(handler.body)], thrown);
      code = [t.expressionStatement(this.op(node, "tryCatch", this.lambda(code), handle))];
    }
    return finalizer
      ? [t.expressionStatement(this.op(node, "tryFinally", this.lambda(code), this.thunk(finalizer)))]
      : code;
  }

  protected function(node: Babel.Function): void {
    const { t } = this;
    const mark = t.expressionStatement(t.identifier(RUNTIME));
    if (node.async || node.generator) {
      // These stay as they are, for the top level of a module.
      const body = t.isBlockStatement(node.body) ? node.body.body : [t.returnStatement(node.body)];
      const refusal = t.expressionStatement(
        this.op(node, "untraceable", node.async ? "an async function" : "a generator"),
      );
      Object.assign(node, { expression: false, body: t.blockStatement([refusal, ...body]) });
      return;
    }
    const outer = this.returnsEarly;
    this.returnsEarly = false;
    const names = node.params.flatMap((parameter) => this.namesIn(parameter));
    const binding = this.cells(node, names);
    const parameters = node.params.map((parameter) => {
      const given = this.temporary();
      const isRest = parameter.type === "RestElement";
      binding.push(
        ...(isRest
          ? this.bind("let", parameter.argument, this.op(parameter, "born", given))
          : this.bind("let", parameter, given, true)),
      );
      return isRest ? t.restElement(given) : given;
    });
    const byName = names.map((name) => t.objectProperty(t.stringLiteral(name), t.identifier(name)));
    binding.push(t.expressionStatement(this.op(node, "parameters", t.objectExpression(byName))));
    const body = this.scope(
      node,
      t.isBlockStatement(node.body) ? node.body.body : [t.returnStatement(node.body)],
      names,
    );
    const escapable = () => [
      t.returnStatement(this.op(node, "block", this.lambda(body, this.target("return")))),
    ];
    const code = (this.returnsEarly as boolean) ? escapable() : [t.blockStatement(body)];
    Object.assign(node, {
      params: parameters,
      expression: false,
      body: t.blockStatement([mark, ...binding, ...code]),
    });
    this.returnsEarly = outer;
  }

  protected class(node: Babel.Class): void {
    const { t } = this;
    if (node.superClass) node.superClass = this.expression(node.superClass);
    for (const member of node.body.body) {
      if (member.type === "StaticBlock") member.body = this.scope(member, member.body, []);
      // A private member becomes a property, so that the runtime can reach it.
      if (member.type === "ClassPrivateProperty" || member.type === "ClassPrivateMethod")
        Object.assign(member, {
          type: member.type.replace("Private", ""),
          key: this.expression(member.key),
          computed: false,
        });
      if (member.type === "ClassMethod") this.function(member);
      if (member.type === "ClassProperty" && member.value) member.value = this.expression(member.value);
    }
    node.body.body.push(t.staticBlock([t.expressionStatement(t.identifier(RUNTIME))]));
  }
}

/** The rewrite's own code, which says whether a cached result is still good. */
export const REWRITE_SOURCE = [rewriteProgram, StatementRewriter, ExpressionRewriter, Builder, assignedIn]
  .map(String)
  .join("\n");
