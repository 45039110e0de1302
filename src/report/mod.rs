//! Renders findings as text, JSON, SARIF or GitHub annotations.
