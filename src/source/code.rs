//! The stable name of every kind of diagnostic. `docs/diagnostics.md` explains each.

macro_rules! codes {
    (errors { $($error:ident = $error_name:literal,)* }
     warnings { $($warning:ident = $warning_name:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Code { $($error,)* $($warning,)* }

        impl Code {
            #[cfg(test)]
            const ALL: &[Code] = &[$(Code::$error,)* $(Code::$warning,)*];

            pub fn name(self) -> &'static str {
                match self { $(Code::$error => $error_name,)* $(Code::$warning => $warning_name,)* }
            }

            pub fn is_warning(self) -> bool {
                matches!(self, $(Code::$warning)|*)
            }
        }
    };
}

codes! {
    errors {
        Usage = "usage",
        Io = "io",
        NotText = "not-text",
        EmptyFile = "empty-file",
        WrongKind = "wrong-kind",
        Limit = "limit",
        Syntax = "syntax",
        UnknownOperation = "unknown-operation",
        BadOperand = "bad-operand",
        Ambiguous = "ambiguous",
        Encoding = "encoding",
        BadConstant = "bad-constant",
        BadRegister = "bad-register",
        MissingLabel = "missing-label",
        Misplaced = "misplaced",
        NeedsXe = "needs-xe",
        UndefinedSymbol = "undefined-symbol",
        DuplicateSymbol = "duplicate-symbol",
        CircularDefinition = "circular-definition",
        NotYetKnown = "not-yet-known",
        BadExpression = "bad-expression",
        ValueRange = "value-range",
        OutOfReach = "out-of-reach",
        BadExternal = "bad-external",
        Overlap = "overlap",
        TooLarge = "too-large",
        NoRelocationBits = "no-relocation-bits",
        PhaseError = "phase-error",
        Macro = "macro",
        DoubtfulVariable = "doubtful-variable",
        Include = "include",
        BadRecord = "bad-record",
        TextLength = "text-length",
        OddDigits = "odd-digits",
        OutsideProgram = "outside-program",
        MissingHeader = "missing-header",
        MissingEndRecord = "missing-end-record",
        UndefinedReference = "undefined-reference",
        DuplicateDefinition = "duplicate-definition",
        AmbiguousReference = "ambiguous-reference",
        FieldOverflow = "field-overflow",
        NotRelocatable = "not-relocatable",
        MixedMachines = "mixed-machines",
        MissingSharedObject = "missing-shared-object",
        NothingToRun = "nothing-to-run",
        Rubric = "rubric",
        Device = "device",
        IllegalInstruction = "illegal-instruction",
        PrivilegedInstruction = "privileged-instruction",
        BadAddress = "bad-address",
        Protection = "protection",
        Arithmetic = "arithmetic",
        StackOverflow = "stack-overflow",
        Trap = "trap",
        BadCall = "bad-call",
        StepLimit = "step-limit",
        LostReturn = "lost-return",
    }
    warnings {
        MissingStart = "missing-start",
        MissingEnd = "missing-end",
        AfterEnd = "after-end",
        NameCut = "name-cut",
        SymbolCase = "symbol-case",
        DoubtfulComment = "doubtful-comment",
        Pasted = "pasted",
        NegativeImmediate = "negative-immediate",
        ImmediateAddress = "immediate-address",
        AddressAsValue = "address-as-value",
        LiteralSize = "literal-size",
        DecimalAddress = "decimal-address",
        ExtraOperand = "extra-operand",
        SpecialRegister = "special-register",
        Truncated = "truncated",
        ScratchRegister = "scratch-register",
        BeyondBook = "beyond-book",
        SkippedLine = "skipped-line",
        Spelling = "spelling",
        DoubtfulRecord = "doubtful-record",
        CommonLarger = "common-larger",
        UnusedWrap = "unused-wrap",
        OpenFailed = "open-failed",
        StoreIntoText = "store-into-code",
        CallingConvention = "calling-convention",
        OutOfBounds = "out-of-bounds",
        WrongSize = "wrong-size",
        NeverSet = "never-set",
        OpenString = "open-string",
        SkippedDirective = "skipped-directive",
        BaseRegister = "base-register",
    }
}

#[cfg(test)]
mod tests {
    use super::Code;

    #[test]
    fn the_manual_explains_exactly_these_codes() {
        let manual = include_str!("../../docs/diagnostics.md");
        let mut explained = Vec::new();
        for row in manual.lines() {
            if let Some(row) = row.strip_prefix("| `")
                && let Some((name, _)) = row.split_once('`')
            {
                explained.push(name);
            }
        }
        let mut names: Vec<_> = Code::ALL.iter().map(|code| code.name()).collect();
        explained.sort_unstable();
        names.sort_unstable();
        pretty_assertions::assert_eq!(explained, names);
    }
}
