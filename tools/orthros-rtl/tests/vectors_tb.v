// Checks a combinational core, round by round, against the file that this command writes:
//   orthros-rtl vectors --count 8 --states > vectors.hex
module vectors_tb;
  localparam CASE_COUNT = 8;
  localparam WORDS_PER_CASE = 3 + 2 * 12;

  reg [127:0] words [0:CASE_COUNT*WORDS_PER_CASE-1];
  reg [127:0] key, block;
  wire [127:0] result;
  integer base, failure_count;

  orthros dut (.key(key), .block(block), .result(result));

  // An unknown word means that the file is missing or too short.
  task check_word(input integer offset, input [127:0] actual);
    if (actual !== words[base+offset] || ^actual === 1'bx) begin
      $display("word %0d: %h, expected %h", base + offset, actual, words[base+offset]);
      failure_count = failure_count + 1;
    end
  endtask

  task check_round(input integer round, input [127:0] state1, input [127:0] state2);
    begin
      check_word(1 + 2 * round, state1);
      check_word(2 + 2 * round, state2);
    end
  endtask

  initial begin
    $readmemh("vectors.hex", words);
    failure_count = 0;
    for (base = 0; base < CASE_COUNT * WORDS_PER_CASE; base = base + WORDS_PER_CASE) begin
      {key, block} = {256{1'bx}};
      #1 {key, block} = {words[base], words[base+1]};
      #1 check_round(1, dut.state1_1, dut.state2_1);
      check_round(4, dut.state1_4, dut.state2_4);
      check_round(5, dut.state1_5, dut.state2_5);
      check_round(12, dut.state1_12, dut.state2_12);
      check_word(2, result);
    end
    if (failure_count == 0) $display("PASS: %0d cases", CASE_COUNT);
    else $display("FAIL: %0d words", failure_count);
  end
endmodule
