//! The rules for types, records, variables and parameters, and which names are in scope.

use super::{Checker, Guard, Name, Standing};
use crate::c::fault::{Fault, require};
use crate::c::record::{Field, Packing, Record};
use crate::c::tree::{Expr, FuncId, FunctionStyle, Init, NodeId, Op, Shadow, Storage, VarId};
use crate::c::types::{Float, Int, Kind, Length, Qualifiers, Rank, RecordId, Type};

impl Checker<'_> {
    pub(super) fn records(&mut self) {
        self.unit.lay_out_records();
        for id in 0..self.unit.records.len() {
            // A record may point to itself.
            self.records[id].visible = true;
            let (fields, local) = (self.unit.records[id].fields.clone(), self.unit.records[id].local);
            self.unit.records[id].shadows.take_if(|_| !local);
            let valid = fields.iter().all(|field| self.check_type(&field.ty).is_ok())
                && self.is_valid(id as RecordId);
            // For a record, `is_static` says that it is valid.
            self.records[id] = Standing { visible: valid && !local, is_static: valid, ..Standing::default() };
        }
    }

    fn is_valid(&self, id: RecordId) -> bool {
        let (record, layouts) = (self.unit.record(id), self.unit.layouts());
        let has_pragma = |record: &Record| matches!(record.packing, Packing::Pragma(_));
        let field_is_valid = |(at, field): (usize, &Field)| {
            let inner = field.ty.as_record().map(|inner| self.unit.record(inner));
            let shape = match (field.bits, field.ty.as_int()) {
                (Some(bits), Some(int)) => {
                    bits <= int.bits
                        && int.rank <= Rank::LongLong
                        && (bits > 0 || !field.named)
                        && field.align.is_none()
                }
                (Some(_), None) => false,
                _ => {
                    field.named
                        || inner.is_some_and(|inner| {
                            !has_pragma(inner)
                                && !has_pragma(record)
                                && !inner.fields.is_empty()
                                && field.ty.quals == Qualifiers::NONE
                        })
                }
            };
            let flexible = matches!(field.ty.kind, Kind::Array(_, Length::Flexible));
            let may_be_flexible = !record.is_union
                && at + 1 == record.fields.len()
                && record.fields[..at].iter().any(|field| field.named);
            shape
                && (!flexible || may_be_flexible)
                && (record.is_union || !inner.is_some_and(Record::has_flexible_array))
                && field.ty.innermost().as_record().is_none_or(|inner| inner < id)
                && field.align.is_none_or(|align| usize::from(align.bytes) >= layouts.align(&field.ty))
                && !matches!(field.ty.kind, Kind::Void | Kind::Function(_))
                && !field.ty.is_variably_modified()
                && !field.ty.is(Qualifiers::ATOMIC)
        };
        let points = |field: &&Field| {
            field.ty.innermost().is_pointer()
                || layouts.layout_of(&field.ty).is_some_and(|inner| inner.has_pointer)
        };
        let layout = &record.layout;
        let puns_safely = layout.assumes.is_some()
            && !layout.has_const
            && !layout.has_volatile
            && record.fields.iter().filter(points).count() < 2;
        record.fields.iter().enumerate().all(field_is_valid)
            && ((record.fields.is_empty() && !record.is_union)
                || record.fields.iter().any(|field| !field.is_padding()))
            && (!record.is_union || puns_safely)
            && !(record.local && has_pragma(record))
    }

    /// Drops the parts of each function's style that cannot go together.
    pub(super) fn styles(&mut self) {
        let count = self.unit.functions.len();
        for (at, function) in self.unit.functions.iter_mut().enumerate() {
            let style = &mut function.style;
            if at + 1 == count {
                *style = FunctionStyle { noinline: style.noinline, ..FunctionStyle::default() };
            }
            style.is_static &= !style.elsewhere;
            style.prototyped &= !style.old_style;
            style.inline &= !style.elsewhere && !style.noinline;
            let modified = function
                .params
                .iter()
                .any(|param| self.unit.vars[usize::from(*param)].ty.is_variably_modified());
            style.old_style &= !style.elsewhere
                && !style.inline
                && !function.variadic
                && !function.params.is_empty()
                && !modified;
        }
    }

    pub(super) fn check_type(&mut self, ty: &Type) -> Result<(), Fault> {
        let word = usize::from(self.unit.target.pointer_size);
        let lock_free = ty.is_pointer()
            || ty.as_int().is_some_and(|int| int.size() <= word && int.rank <= Rank::LongLong);
        require(!ty.quals.has(Qualifiers::ATOMIC) || lock_free, Fault::Constraint)?;
        require(!ty.quals.has(Qualifiers::RESTRICT), Fault::Restrict)?;
        match &ty.kind {
            Kind::Pointer(to) => self.check_type(to),
            Kind::Array(element, length) => {
                self.check_object_type(element)?;
                let layouts = self.unit.layouts();
                let flexible =
                    element.as_record().is_some_and(|record| self.unit.record(record).has_flexible_array());
                require(
                    !flexible && (layouts.size(element) > 0 || element.is_variably_modified()),
                    Fault::Constraint,
                )?;
                let Length::Variable(var) = *length else {
                    return require(*length != Length::Fixed(0), Fault::Constraint);
                };
                self.use_var(var)?;
                let (standing, ty) = (&mut self.vars[usize::from(var)], &self.unit.var(var).ty);
                require(
                    !standing.changes && !standing.is_static && ty.is_int() && ty.quals == Qualifiers::NONE,
                    Fault::Constraint,
                )?;
                standing.frozen = true;
                Ok(())
            }
            Kind::Vector(lane, lanes) => {
                let ordinary = matches!(lane.kind, Kind::Float(Float::Single | Float::Double))
                    || lane.as_int().is_some_and(|int| {
                        matches!(int.rank, Rank::Char | Rank::Short | Rank::Int | Rank::Long | Rank::LongLong)
                    });
                require(
                    ordinary && lanes.is_power_of_two() && lane.quals == Qualifiers::NONE,
                    Fault::Constraint,
                )
            }
            Kind::Record(record) => {
                let standing = self.records[usize::from(*record)];
                require(
                    standing.visible
                        && !standing.hidden
                        && !(self.context.hoisted && self.unit.record(*record).local),
                    Fault::OutOfScope,
                )
            }
            Kind::Function(signature) => {
                let is_passable = |ty: &Type| {
                    !(ty.is_variably_modified() || ty.is_array() || matches!(ty.kind, Kind::Function(_)))
                };
                require(
                    signature.params.iter().chain([&signature.result]).all(is_passable),
                    Fault::Constraint,
                )?;
                signature.params.iter().chain([&signature.result]).try_for_each(|ty| self.check_type(ty))
            }
            Kind::Int(int) => require(self.is_on_target(*int), Fault::Constraint),
            Kind::Complex(Float::Half) => Err(Fault::Constraint),
            _ => Ok(()),
        }
    }

    fn is_on_target(&self, int: Int) -> bool {
        match int.rank {
            Rank::BitInt => int.bits > 1,
            Rank::Enum(id) => int == self.unit.int_of(int.rank, self.unit.enums[usize::from(id)][0] < 0),
            rank => int == self.unit.int_of(rank, int.signed),
        }
    }

    pub(super) fn check_object_type(&mut self, ty: &Type) -> Result<(), Fault> {
        require(
            !matches!(ty.kind, Kind::Void | Kind::Function(_) | Kind::Array(_, Length::Flexible)),
            Fault::Constraint,
        )?;
        self.check_type(ty)
    }

    pub(super) fn use_var(&self, var: VarId) -> Result<(), Fault> {
        let standing = self.vars[usize::from(var)];
        let other_file =
            standing.is_global && self.is_elsewhere() && self.unit.var(var).storage == Storage::Static;
        require(
            standing.visible && !standing.hidden && !other_file && !self.context.hoisted,
            Fault::OutOfScope,
        )
    }

    pub(super) fn use_function(&self, id: FuncId, called: bool) -> Result<(), Fault> {
        let function = self.unit.function(id);
        let is_entry = usize::from(id) + 1 == self.unit.functions.len();
        let unprototyped =
            function.style.old_style && !(called && self.function.is_some_and(|current| id < current));
        let other_file = self.is_elsewhere() && (function.style.is_static || function.style.old_style);
        let modified =
            !called && function.params.iter().any(|param| self.unit.var(*param).ty.is_variably_modified());
        require(
            !(function.removed || is_entry || unprototyped || other_file || modified || self.context.hoisted),
            Fault::OutOfScope,
        )
    }

    pub(super) fn parameters(&mut self, id: FuncId) -> Result<(), Fault> {
        let function = self.unit.function(id);
        let (result, params, variadic) =
            (function.result.clone(), function.params.clone(), function.variadic);
        self.check_type(&result)?;
        require(
            !result.is_array() && !result.is_variably_modified() && result.quals == Qualifiers::NONE,
            Fault::Constraint,
        )?;
        for &param in &params {
            let var = self.unit.var_mut(param);
            (var.align, var.cleanup, var.joined) = (None, None, false);
            var.open_bound &= var.ty.quals == Qualifiers::NONE
                && var.ty.pointee().is_some_and(|to| to.is_scalar() && !to.is_array())
                && !variadic;
            if var.storage == Storage::Static || variadic || !var.ty.is_scalar() {
                var.storage = Storage::Usual;
            }
            let ty = var.ty.clone();
            let may_restrict = ty.pointee().is_some() && ty.signature().is_none();
            require(!ty.is_array() && !ty.is(Qualifiers::ATOMIC), Fault::Constraint)?;
            self.check_object_type(&Type {
                quals: if may_restrict { ty.quals.without(Qualifiers::RESTRICT) } else { ty.quals },
                ..ty
            })?;
            self.enter_var(param)?;
        }
        // `va_start` needs a last parameter that no promotion changes.
        let unpromoted = |param: &VarId| {
            let ty = &self.unit.var(*param).ty;
            self.unit.default_promoted(&Expr::new(Op::VaArg, Vec::new(), ty.clone())).matches(ty)
        };
        require(!variadic || params.last().is_some_and(unpromoted), Fault::VaArgType)
    }

    fn is_in_outer_block(&self, is_it: impl Fn(&Name) -> bool) -> bool {
        self.scope[..self.block_start].iter().any(is_it)
    }

    fn enter_var(&mut self, id: VarId) -> Result<(), Fault> {
        require(!self.vars[usize::from(id)].visible, Fault::Constraint)?;
        let is_global = self.function.is_none();
        match self.unit.var(id).shadows {
            Some(Shadow::Var(outer))
                if self.use_var(outer).is_ok()
                    && self.is_in_outer_block(|name| matches!(name, Name::Var(var) if *var == outer)) =>
            {
                self.vars[usize::from(outer)].hidden = true;
            }
            Some(Shadow::OwnTypedef)
                if !is_global
                    && self.unit.var(id).ty.is_arithmetic()
                    && self.current().is_some_and(|function| !function.params.contains(&id)) => {}
            _ => self.unit.var_mut(id).shadows = None,
        }
        let is_static = is_global || self.unit.var(id).storage == Storage::Static;
        self.vars[usize::from(id)] = Standing { visible: true, is_static, is_global, ..Standing::default() };
        self.scope.push(Name::Var(id));
        Ok(())
    }

    pub(super) fn enter_record(&mut self, id: RecordId) -> Result<(), Fault> {
        let standing = self.records[usize::from(id)];
        require(standing.is_static && !standing.visible && self.function.is_some(), Fault::Constraint)?;
        let record = self.unit.record(id).clone();
        let outer = record.shadows.filter(|outer| {
            let (standing, other) = (self.records[usize::from(*outer)], self.unit.record(*outer));
            standing.visible && !standing.hidden && !other.local && other.is_union == record.is_union
        });
        self.unit.records[usize::from(id)].shadows = outer;
        outer.into_iter().for_each(|outer| self.records[usize::from(outer)].hidden = true);
        self.records[usize::from(id)].visible = true;
        self.scope.push(Name::Record(id));
        let fields = record.fields.iter().try_for_each(|field| self.check_type(&field.ty));
        fields.inspect_err(|_| self.leave_scope())
    }

    /// Takes the latest name out of scope.
    pub(super) fn leave_scope(&mut self) {
        match self.scope.pop() {
            Some(Name::Var(var)) => {
                self.vars[usize::from(var)].visible = false;
                if let Some(Shadow::Var(outer)) = self.unit.var(var).shadows {
                    self.vars[usize::from(outer)].hidden = false;
                }
            }
            Some(Name::Record(record)) => {
                self.records[usize::from(record)].visible = false;
                if let Some(outer) = self.unit.record(record).shadows {
                    self.records[usize::from(outer)].hidden = false;
                }
            }
            None => {}
        }
    }

    pub(super) fn declaration(
        &mut self,
        at: NodeId,
        id: VarId,
        init: &mut Option<Init>,
    ) -> Result<(), Fault> {
        let (ty, is_global) = (self.unit.var(id).ty.clone(), self.function.is_none());
        self.check_object_type(&ty)?;
        let natural = self.unit.layouts().align(&ty);
        let var = self.unit.var_mut(id);
        var.align.take_if(|align| usize::from(align.bytes) < natural || ty.is_variably_modified());
        let fits_register =
            !is_global && ty.is_scalar() && !ty.is_array() && var.align.is_none() && var.cleanup.is_none();
        if (var.storage == Storage::Register && !fits_register) || ty.is_variably_modified() {
            var.storage = Storage::Usual;
        }
        let is_static = is_global || var.storage == Storage::Static;
        self.check_cleanup(id, is_static);
        self.enter_var(id)?;
        let extent = init.as_mut().map(|init| self.initializer(&ty, init, is_static));
        if let Some(Err(fault)) = extent {
            self.repairs.push(fault);
            *init = None;
        }
        let var = self.unit.var_mut(id);
        var.open_bound &= ty.is_array() && extent.and_then(Result::ok) == ty.length() && init.is_some();
        var.tentative &= is_global;
        if ty.is_variably_modified() || var.cleanup.is_some() {
            self.guards.push(Guard { at, is_wall: false });
        }
        Ok(())
    }

    /// What is `static` or aligned would have to say so again, and its name must be its own.
    pub(super) fn check_redeclaration(&self, name: &Expr) -> Result<(), Fault> {
        let is_plain = match name.op {
            Op::Var(id) => {
                let var = self.unit.var(id);
                let is_shadowed = self.unit.vars.iter().any(|other| other.shadows == Some(Shadow::Var(id)));
                self.vars[usize::from(id)].is_global
                    && var.storage == Storage::Usual
                    && var.align.is_none()
                    && !is_shadowed
            }
            Op::Function(id) => !self.unit.function(id).style.is_static,
            _ => false,
        };
        require(
            is_plain && self.function.is_some() && !self.unit.records.iter().any(|record| record.local),
            Fault::Constraint,
        )
    }

    fn check_cleanup(&mut self, id: VarId, is_static: bool) {
        let var = self.unit.var(id);
        let fits = |function: FuncId| {
            let takes_it = matches!(self.unit.function(function).params[..], [param] if self.unit.var(param).ty.matches(&var.ty.clone().pointer()));
            takes_it
                && !is_static
                && self.use_function(function, false).is_ok()
                && !self.unit.function(function).variadic
        };
        self.unit.var_mut(id).cleanup = var.cleanup.filter(|function| fits(*function));
    }
}
