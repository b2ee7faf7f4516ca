# shellcheck shell=bash
# The generated Verilog is linted, simulated and synthesised, and a wrong gate fails its testbench.
need_rust
need_packages iverilog qflow-tech-osu018 verilator yosys

cargo build -q -p orthros-rtl
root=$PWD
export PATH=$root/target/debug:$PATH
enter_scratch

# Icarus exits with 0 after a warning, so any output is a failure.
compile_simulation() {
    local messages
    if ! messages=$(iverilog -g2005 -Wall -o simulation "$@" 2>&1) || [[ -n $messages ]]; then
        echo "iverilog did not accept $* silently: $messages" >&2
        return 1
    fi
}

# `assert_simulation STATUS PATTERN` checks the exit status and the last line.
assert_simulation() {
    local status=0
    vvp -n simulation >simulation.log || status=$?
    if ((status != $1)) || [[ ! $(tail -n 1 simulation.log) =~ ^$2$ ]]; then
        cat simulation.log >&2
        echo "Expected status $1 and '$2', but the status is $status." >&2
        return 1
    fi
    tail -n 1 simulation.log
}

# `check_design DIRECTORY CASE_COUNT OPTIONS…`
check_design() {
    echo "--- $1"
    orthros-rtl generate --output-directory "$1" "${@:3}" >/dev/null
    compile_simulation "$1"/*.v
    assert_simulation 0 "PASS: $2 cases"
}

# DECLFILENAME demands one file for each module.
lint_verilog() {
    verilator --lint-only --timing -Wall -Wno-DECLFILENAME --default-language 1364-2005 "$@"
}

# `check_wrong_gate DIRECTORY SED_SCRIPT`
check_wrong_gate() {
    echo "--- $1 with a wrong gate"
    sed "$2" "$1/orthros.v" >wrong.v
    compile_simulation "$1/orthros_tb.v" wrong.v
    assert_simulation 1 'FAIL: [0-9]+ of 99 cases'
}

check_simulations() {
    check_design combinational 99
    check_design one-register 99 --registers-after 6
    check_design all-registers 99 --registers-after all
    check_design reduced 99 --rounds 3 --registers-after 1
    check_design prince 64 --prince

    # A NOR for a NAND in the S-box, and an XNOR for the XOR of one bit in one round.
    check_wrong_gate reduced 's/r = ~(x\[2\] & x\[3\])/r = ~(x[2] | x[3])/'
    check_wrong_gate all-registers "s/128'h2081380c/128'h2081380d/"

    echo "--- vectors"
    orthros-rtl vectors --count 8 --states >vectors.hex
    compile_simulation "$root/tools/orthros-rtl/tests/vectors_tb.v" combinational/orthros.v
    assert_simulation 0 'PASS: 8 cases'
}

# The last row of each circuit in the report has its mapped delay and area.
check_synthesis() {
    orthros-rtl report | tee report.md
    grep -q '^Mapped by Yosys' report.md
    awk -F ' *[|] *' '
        { delay[$2] = $3; area[$2] = $4 }
        END {
            exit !(delay["Orthros"] > 0 && delay["Orthros"] <= 9.5 && area["Orthros"] <= 27500 &&
                delay["PRINCE"] <= 10.7 && delay["Orthros"] <= 0.94 * delay["PRINCE"])
        }' report.md || {
        echo "The limits are 9.5 ns and 27,500 GE for Orthros, 10.7 ns for PRINCE, and a ratio of 0.94." >&2
        return 1
    }
}

TIMEFORMAT='Simulation and synthesis took %U s of user and %S s of system CPU time.'
time {
    check_simulations
    check_synthesis
}

lint_verilog combinational/orthros.v "$root/tools/orthros-rtl/tests/vectors_tb.v"
lint_verilog all-registers/*.v
lint_verilog prince/*.v
