"""Whether a judge agrees with people, and what the pass rate is once its errors are allowed for."""
