version: 1
agents:
  - name: auditor
    model: claude-opus-5-5
    system: You look for ways in which this code could lose money.
    max_tokens: 4000
tasks:
  - id: research
    agent: researcher
    task: Find where totals are rounded.
  - id: audit
    agent: auditor
    task: Could any stored total differ?
    needs: [research]
