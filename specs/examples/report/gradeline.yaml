# yaml-language-server: $schema=../../gradeline.schema.json
# Arguments, a data file, an output file and an exit status.
format: 1
title: Report writer
program: report.py
total: 10
solution: solution.py
samples:
  faulty.py: {report: 0}

rubric:
  - id: report
    title: It writes each item's total to the report
    points: 6
    checks:
      - name: The sample sales
        args: [sales.csv, report.txt]
        files: sales.csv
        match: {extra_lines: false}
        steps:
          - expect: Wrote 2 items to report.txt
          - ends: 0
          - file: report.txt
            expect: |
              apples: 7
              pears: 5
        hint: Add up the rows of each item, and write the items in alphabetical order.
      - name: Other sales
        hidden: true
        args: [week.csv, totals.txt]
        files: {week.csv: more-sales.csv}
        steps:
          - ends: 0
          - {file: totals.txt, expect: ["figs: 31", "kiwis: 2", "plums: 19"]}

  - id: errors
    title: Bad arguments give a message and exit status 1
    points: 4
    checks:
      - name: No arguments
        steps:
          - expect: Usage
          - ends: 1
      - name: Too many arguments
        args: [sales.csv, report.txt, more.txt]
        steps:
          - expect: "Usage: report.py SALES REPORT"
          - ends: 1
      - name: A data file that is not there
        args: [absent.csv, report.txt]
        steps:
          - expect: Cannot read absent.csv
          - ends: 1
    hint: sys.exit("message") prints the message and exits with status 1.
