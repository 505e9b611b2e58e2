"""Compiling a kernel and all that it calls as one program.

Numba optimises each function and makes machine code of it, and does so again within every function that calls it.
Here a helper is only translated, once for each set of argument types, and each kernel is optimised once.
"""

import gc
import inspect
from collections.abc import Callable, Mapping
from typing import Any

from llvmlite.binding import Linkage
from numba import types
from numba.core import compiler, errors, typed_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_machinery import register_pass
from numba.core.environment import lookup_environment
from numba.core.registry import cpu_target
from numba.core.typing import templates

from florentine.envs.engine.lowering import Lowering

OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}

_helpers: dict[Any, dict[tuple[Any, ...], Any]] = {}  # what each has been translated to, by its arguments' types
_digests: dict[Any, str] = {}
_operations: dict[tuple[Any, ...], Any] = {}


class _Library(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _HelperLibrary(_Library):
    """The code of a function that only compiled code calls."""

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """The function and all that it calls."""
        module = self._final_module.clone()
        for library in reversed(self._callees({})):  # the linker drops a function of Numba's that nothing calls yet
            is_helper = isinstance(library, _HelperLibrary)
            module.link_in(library._final_module if is_helper else library._get_module_for_linking(), preserve=True)
        for function in module.functions:
            if not function.is_declaration and function.linkage == Linkage.external:
                function.linkage = Linkage.linkonce_odr
        return module

    def _callees(self, found: dict[Any, None]) -> dict[Any, None]:
        """Each comes before its callers."""
        for library in self._linking_libraries:
            if library not in found:
                if isinstance(library, _HelperLibrary):
                    library._callees(found)
                found[library] = None
        return found


class _KernelLibrary(_Library):
    def outside_symbols(self) -> list[str]:
        """What the process must supply before the kernel is loaded."""
        values = (*self._final_module.functions, *self._final_module.global_variables)
        return [value.name for value in values if value.is_declaration and not value.name.startswith("llvm.")]

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        passes, builder = self._codegen._module_pass_manager()
        passes.run(self._final_module, builder)

    def _finalize_specific(self) -> None:
        super()._finalize_specific()
        for variable in self._final_module.global_variables:  # a helper that prints needs its environment
            if (environment := lookup_environment(variable.name)) is not None:
                self._codegen.set_env(variable.name, environment)


class _Typing:
    """Numba's typing context, which here remembers the type of each operation that it has worked out."""

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_function_type(self, function: Any, args: Any, kws: Any) -> Any:
        is_operator = getattr(getattr(function, "typing_key", function), "__module__", None) == "_operator"
        if not is_operator or kws or not all(isinstance(kind, types.Number | types.Boolean) for kind in args):
            return self._context.resolve_function_type(function, args, kws)
        if (key := (function, *args)) not in _operations:
            _operations[key] = self._context.resolve_function_type(function, args, kws)
        return _operations[key]


@register_pass(mutates_CFG=True, analysis_only=False)
class _LoweringPass(typed_passes.BaseNativeLowering):
    _name = "florentine_lowering"
    lowering_class = Lowering


class Pipeline(compiler.Compiler):
    """Numba's own, with our libraries, typing and lowering."""

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        collecting = gc.isenabled()
        gc.disable()  # it would find little, at a tenth of the time
        try:
            return super().compile_extra(function)
        finally:
            if collecting:
                gc.enable()

    def define_pipelines(self) -> list[Any]:
        state = self.state
        kind = _HelperLibrary if state.flags.no_compile else _KernelLibrary
        state.library = kind(state.targetctx.codegen(), state.func_id.func_qualname)
        state.library.enable_object_caching()
        state.typingctx = _Typing(state.typingctx)
        (passes,) = super().define_pipelines()
        index = [each for each, _ in passes.passes].index(typed_passes.NativeLowering)
        passes.passes[index] = _LoweringPass, "native lowering"
        passes.finalize()
        return [passes]


def register_helper(function: Callable[..., Any]) -> None:
    """Let compiled code call a plain function."""

    class Call(templates.AbstractTemplate):
        key = function

        def generic(self, positional: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
            parameters = inspect.signature(function)
            arguments = templates.fold_arguments(parameters, positional, keywords, _given, _omitted, _starred)
            return _translated(function, arguments).signature.replace(pysig=parameters)

        def get_impl_key(self, signature: Any) -> Any:
            return _translated(function, signature.args).fndesc

    templates.infer_global(function, types.Function(Call))


def forget_changed(digests: Mapping[Any, str]) -> None:
    """A translation holds the constants of its day, and must not be cached under the fingerprint of others."""
    for function, digest in digests.items():
        if _digests.get(function) != digest:
            _digests[function] = digest
            _helpers.pop(function, None)


def _given(index: int, parameter: Any, kind: Any) -> Any:
    return types.int64 if kind == types.int32 else kind  # Numba's arithmetic would widen it anyway


def _omitted(index: int, parameter: Any, default: Any) -> Any:
    return types.Omitted(default)


def _starred(index: int, parameter: Any, kinds: Any) -> Any:
    return types.StarArgTuple(kinds)


def _translated(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    known = _helpers.setdefault(function, {})
    if arguments not in known:
        known[arguments] = None
        try:
            known[arguments] = _translate(function, arguments)
        except BaseException:
            del known[arguments]
            raise
    if known[arguments] is None:
        raise errors.TypingError(f"{function.__name__} calls itself, which compiled code cannot do")
    return known[arguments]


def _translate(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    flags, context = compiler.Flags(), cpu_target.target_context
    options = {"nopython": True, "fastmath": False, "forceinline": getattr(function, "is_inlined", False)}
    cpu_target.options.parse_as_flags(flags, OPTIONS | options)
    flags.no_compile = flags.no_cpython_wrapper = True
    result = Pipeline(context.typing_context, context, None, arguments, None, flags, {}).compile_extra(function)
    context.insert_user_function(result.fndesc, result.fndesc, [result.library])
    return result
