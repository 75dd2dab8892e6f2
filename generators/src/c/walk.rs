//! Walks over the tree, shared and mutable, in source order.

use super::tree::{Block, Expr, Init, Op, Stmt, StmtKind, Unit};

macro_rules! walker {
    ($node:ident, $walk:ident, $iter:ident, $($mutable:ident)?; $visit:ty, $reborrow:ident, $($life:lifetime)?) => {
        pub enum $node<'a> {
            Block(&'a $($mutable)? Block),
            Stmt(&'a $($mutable)? Stmt),
            Init(&'a $($mutable)? Init),
            Expr(&'a $($mutable)? Expr),
        }

        impl<'a> $node<'a> {
            pub fn each_child(self, mut visit: impl FnMut($node<'a>)) {
                match self {
                    Self::Block(block) => block.$iter().map(Self::Stmt).for_each(visit),
                    Self::Init(Init::Expr(expr)) => visit(Self::Expr(expr)),
                    Self::Init(Init::List(items)) => items.$iter().for_each(|item| visit(Self::Init(&$($mutable)? item.init))),
                    Self::Expr(expr) => {
                        match &$($mutable)? expr.op {
                            Op::Literal(init) => visit(Self::Init(init)),
                            Op::Statements(block) => visit(Self::Block(block)),
                            _ => {}
                        }
                        expr.args.$iter().map(Self::Expr).for_each(visit);
                    }
                    Self::Stmt(stmt) => match &$($mutable)? stmt.kind {
                        StmtKind::Expr(expr)
                        | StmtKind::Observe(expr)
                        | StmtKind::Redeclare(expr)
                        | StmtKind::StaticAssert(expr)
                        | StmtKind::ComputedGoto(expr, _)
                        | StmtKind::Return(Some(expr)) => visit(Self::Expr(expr)),
                        StmtKind::Declare(_, Some(init)) => visit(Self::Init(init)),
                        StmtKind::Block(block) | StmtKind::Variadic(block) => visit(Self::Block(block)),
                        StmtKind::If(condition, then, otherwise) => {
                            [Self::Expr(condition), Self::Block(then), Self::Block(otherwise)].into_iter().for_each(visit);
                        }
                        StmtKind::Loop(repeat) => {
                            visit(Self::Block(&$($mutable)? repeat.start));
                            visit(Self::Expr(&$($mutable)? repeat.condition));
                            repeat.step.$iter().map(Self::Expr).for_each(&mut visit);
                            visit(Self::Block(&$($mutable)? repeat.body));
                        }
                        StmtKind::Switch(value, body) => [Self::Expr(value), Self::Block(body)].into_iter().for_each(visit),
                        StmtKind::Case(values) => values.$iter().map(Self::Expr).for_each(visit),
                        StmtKind::SetJump(first, second) => [Self::Block(first), Self::Block(second)].into_iter().for_each(visit),
                        _ => {}
                    },
                }
            }

            /// Visits this node and then all that is in it.
            pub fn walk(mut self, visit: &mut $visit) {
                visit(self.$reborrow());
                self.each_child(|child| child.walk(visit));
            }
        }

        impl Unit {
            pub fn $walk<$($life)?>(&$($life)? $($mutable)? self, visit: &mut $visit) {
                $node::Block(&$($mutable)? self.globals).walk(visit);
                for function in self.functions.$iter() {
                    $node::Block(&$($mutable)? function.body).walk(visit);
                }
            }
        }
    };
}

walker!(Node, walk, iter, ; impl FnMut(Node<'a>), again, 'a);
walker!(NodeMut, walk_mut, iter_mut, mut; impl FnMut(NodeMut<'_>), again,);

impl Node<'_> {
    fn again(&mut self) -> Self {
        match self {
            Self::Block(block) => Self::Block(block),
            Self::Stmt(stmt) => Self::Stmt(stmt),
            Self::Init(init) => Self::Init(init),
            Self::Expr(expr) => Self::Expr(expr),
        }
    }

    pub fn any(self, test: impl Fn(Node<'_>) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |node| found = found || test(node));
        found
    }
}

impl NodeMut<'_> {
    fn again(&mut self) -> NodeMut<'_> {
        match self {
            Self::Block(block) => NodeMut::Block(block),
            Self::Stmt(stmt) => NodeMut::Stmt(stmt),
            Self::Init(init) => NodeMut::Init(init),
            Self::Expr(expr) => NodeMut::Expr(expr),
        }
    }
}

impl Unit {
    pub fn observes(&self) -> bool {
        let observes = |node: Node<'_>| matches!(node, Node::Stmt(Stmt { kind: StmtKind::Observe(_), .. }));
        self.functions.iter().any(|function| Node::Block(&function.body).any(observes))
    }

    pub fn each_expr_mut(&mut self, mut visit: impl FnMut(&mut Expr)) {
        self.walk_mut(&mut |node| {
            if let NodeMut::Expr(expr) = node {
                visit(expr);
            }
        });
    }

    pub fn each_block_mut(&mut self, mut visit: impl FnMut(&mut Block)) {
        self.walk_mut(&mut |node| {
            if let NodeMut::Block(block) = node {
                visit(block);
            }
        });
    }
}
